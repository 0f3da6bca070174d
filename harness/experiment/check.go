package experiment

import (
	"errors"
	"slices"
	"strings"

	"earmark/harness/classifier"
	"earmark/harness/metric"
	"earmark/harness/setting"
	"earmark/harness/system"
)

// decode reads one point, then checks the rules that span its sections.
func (c *checker) decode(point *Point, axes []axis) {
	before := len(c.Problems)
	point.Setup = *setting.Decode[Setup](&c.Decoder, point.node, "")
	if len(c.Problems) > before {
		return
	}
	listeners := slices.DeleteFunc(point.System.Parts(), func(part system.Part) bool { return !part.ReadsAudio() })
	for _, a := range axes {
		reached := func(part system.Part) bool { return len(a.path) == 1 || !slices.Contains(part.Audio.Keys, a.path[1]) }
		switch {
		case len(listeners) == 0 && (a.path[0] == "audio" || a.path[0] == "test_audio"):
			c.Add(a.key.Position, "sweep: %s does not apply: audio settings cannot reach features from files or a table", a.key.Text)
		case a.path[0] == "audio" && !slices.ContainsFunc(listeners, reached):
			c.Add(a.key.Position, "sweep: %s does not apply: the system's own audio overrides it", a.key.Text)
		}
	}
}

// Check implements [setting.Checker].
func (s *Setup) Check() error {
	var problems []error
	for _, part := range s.System.Parts() {
		if part.LearnsFrom(classifier.Background) && s.Protocol.UserFolds == 0 {
			problems = append(problems, setting.Errorf("system", "learns from background users, and there are none; set protocol.user_folds, to 2 or more"))
		}
		if training, tests := s.AudioFor(part); part.ReadsAudio() {
			problems = append(problems, blame("system.audio", training.Check()), blame("test_audio", tests.Check()))
		}
	}
	switch {
	case s.System.Weight > 0:
		problems = append(problems, setting.Errorf("system.weight", "applies only within fuse"))
	case s.System.Prunes() && (s.Protocol.LeavesOut() || s.Protocol.ChoosesImpostors()):
		problems = append(problems, setting.Errorf("system.classifier.search", "pruned gives only accuracy, while leave-one-user-out and impostors need every score; use exact"))
	case s.System.LearnsWeights() && s.Protocol.LeavesOut() && s.Protocol.UserFolds == 0:
		problems = append(problems, setting.Errorf("system.fuse", "under leave-one-user-out every enrolled user is also a stranger, so the weights need other users to be learnt from; set protocol.user_folds, or give each system a weight"))
	}
	return errors.Join(problems...)
}

func blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return setting.Errorf(key, "with the experiment's audio, %v", err)
}

// checkReferences holds the keys that name swept keys to the sweep. A reference that
// --set has narrowed away is no mistake, and is dropped.
func (c *checker) checkReferences(e *Experiment, axes []axis) {
	r := references{c, axes, axesOf(c.typed)}
	if !r.stands(c.root.Get("baseline"), "baseline") {
		e.Baseline, c.root = nil, c.root.With([]string{"baseline"}, nil, setting.Position{})
	}
	c.keep(func(where *setting.Node) bool { return r.stands(where, "skip") }, "skip")
	c.keep(func(key *setting.Node) bool { return r.axis(key, "select") != nil }, "select")
	e.Select = slices.DeleteFunc(e.Select, func(key string) bool { return !slices.Contains(e.Keys, key) })
	for role, key := range map[string]*string{"x": &e.Plot.X, "lines": &e.Plot.Lines, "panels": &e.Plot.Panels} {
		if *key != "" && r.axis(c.root.Get("plot", role), "plot."+role) == nil {
			*key, c.root = "", c.root.With([]string{"plot", role}, nil, setting.Position{})
		}
	}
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
		var swept []string
		for _, a := range r.now {
			swept = append(swept, a.key.Text)
		}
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
		if stands = false; now != nil && (typed == nil || typed.find(value.Text) < 0) {
			r.Add(value.Position, "%s: the sweep of %s has no value %q; %s", section, key.Text, value.Text, setting.Suggest(value.Text, now.texts()))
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
	items := []*setting.Node{list}
	if list.Kind == setting.List {
		items = slices.Clone(list.Values)
	}
	items = slices.DeleteFunc(items, func(item *setting.Node) bool { return !stands(item) })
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
			c.Add(c.root.Get("select").Position, "select: %s changes the trials themselves, so it cannot be chosen on them", key)
		}
	}
	if len(e.Select) > 0 && slices.ContainsFunc(e.Points, func(p Point) bool { return p.Protocol.UserFolds == 0 }) {
		c.Add(c.root.Get("select").Position, "select: chooses for each group of users from the other groups; set protocol.user_folds")
	}
	c.keep(func(figure *setting.Node) bool { return c.figureStands(e, figure) }, "published", "figures")
}

func (c *checker) figureStands(e *Experiment, figure *setting.Node) bool {
	if name, names := figure.Get("metric"), metric.Names(e.Points[0].Metrics); !slices.Contains(names, name.Text) {
		c.Add(name.Position, "published: unknown metric %q; %s", name.Text, setting.Suggest(name.Text, names))
	}
	if figure.Get("at") == nil {
		return true
	}
	valid := append(slices.Clone(e.Keys), foldKey)
	for _, key := range figure.Get("at").Keys {
		if path := strings.Split(key.Text, "."); slices.Contains(valid, key.Text) || e.Points[0].node.Get(path...) != nil {
			continue
		} else if findAxis(axesOf(c.typed), key.Text) == nil && c.typed.Get(path...) == nil {
			c.Add(key.Position, "published: %q is neither swept nor set; %s", key.Text, setting.Suggest(key.Text, valid))
		}
		return false
	}
	return true
}
