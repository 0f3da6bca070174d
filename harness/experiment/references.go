package experiment

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

// checkReferences holds the keys that name swept keys to the sweep. A reference that
// --set has narrowed away is no mistake, and is dropped.
func (c *checker) checkReferences(e *Experiment, axes []axis) {
	r := references{c, axes, axesOf(c.typed)}
	removed := c.root.Get("baseline") == nil && c.typed.Get("baseline") != nil
	if removed || !r.stands(c.root.Get("baseline"), "baseline") {
		e.Baseline, c.root = nil, c.root.With([]string{"baseline"}, nil, setting.Position{})
		e.Margin, c.root = 0, c.root.With([]string{"margin"}, nil, setting.Position{})
	}
	if e.Margin > 0 && len(e.Baseline) == 0 {
		c.Add(c.root.Get("margin").Position, "margin: needs a baseline to be no worse than; give one, or remove margin")
	}
	c.keep(func(where *setting.Node) bool { return r.stands(where, "skip") }, "skip")
	c.keep(func(key *setting.Node) bool { return r.axis(key, "select") != nil }, "select")
	e.Select = slices.DeleteFunc(e.Select, func(key string) bool { return !slices.Contains(e.Keys, key) })
	r.checkPlot(&e.Plot)
}

type references struct {
	*checker
	now, typed []axis
}

func findAxis(axes []axis, key string) *axis {
	if i := slices.IndexFunc(axes, func(a axis) bool { return a.key.Text == key }); i >= 0 {
		return &axes[i]
	}
	return nil
}

func (r references) axis(key *setting.Node, section string) *axis {
	found := findAxis(r.now, key.Text)
	if found == nil && findAxis(r.typed, key.Text) == nil {
		swept := slice.Map(r.now, func(a axis) string { return a.key.Text })
		r.Add(key.Position, "%s: %q is not swept; %s", section, key.Text, setting.Suggest(key.Text, swept))
	}
	return found
}

// stands reports whether the sweep still has all the values of a [Where].
func (r references) stands(where *setting.Node, section string) bool {
	if where == nil {
		return true
	}
	stands := true
	for i, key := range where.Keys {
		value, now, typed := where.Values[i], r.axis(key, section), findAxis(r.typed, key.Text)
		if now != nil && now.find(value.Text) >= 0 {
			continue
		}
		stands = false
		if now != nil && (typed == nil || typed.find(value.Text) < 0) {
			r.Add(value.Position, "%s: the sweep of %s has no value %q; %s",
				section, key.Text, value.Text, setting.Suggest(value.Text, now.texts()))
		}
	}
	return stands
}

// keep filters one of the file's lists.
func (c *checker) keep(stands func(*setting.Node) bool, path ...string) {
	list := c.root.Get(path...)
	if list == nil {
		return
	}
	items := slice.Filter(list.Items(), stands)
	c.root = c.root.With(path, &setting.Node{Kind: setting.List, Values: items, Position: list.Position}, list.Position)
}

// checkFigures checks what can be checked only against the points.
func (c *checker) checkFigures(e *Experiment) {
	if len(e.Points) == 0 || len(c.Problems) > 0 {
		return
	}
	for _, key := range e.Select {
		section, _, _ := strings.Cut(key, ".")
		if section == "protocol" || section == "dataset" || section == "seed" || section == "metrics" {
			c.Add(c.root.Get("select").Position,
				"select: %s changes the trials themselves, so it cannot be chosen on them", key)
		}
	}
	if len(e.Select) > 0 && slices.ContainsFunc(e.Points, func(p Point) bool { return p.Protocol.UserFolds == 0 }) {
		c.Add(c.root.Get("select").Position,
			"select: chooses for each group of users from the other groups; set protocol.user_folds")
	}
	c.keep(func(figure *setting.Node) bool { return c.figureStands(e, figure) }, "published", "figures")
}

func (c *checker) figureStands(e *Experiment, figure *setting.Node) bool {
	name := figure.Get("metric")
	if err := metric.CheckName(name.Text, e.Points[0].Metrics); err != nil {
		c.Add(name.Position, "published: %v", err)
	}
	if figure.Get("at") == nil {
		return true
	}
	valid := append(slices.Clone(e.Keys), foldKey)
	for _, key := range figure.Get("at").Keys {
		path := strings.Split(key.Text, ".")
		if slices.Contains(valid, key.Text) || e.Points[0].node.Get(path...) != nil {
			continue
		}
		if findAxis(axesOf(c.typed), key.Text) == nil && c.typed.Get(path...) == nil {
			c.Add(key.Position, "published: %q is neither swept nor set; %s",
				key.Text, setting.Suggest(key.Text, valid))
		}
		return false
	}
	return true
}
