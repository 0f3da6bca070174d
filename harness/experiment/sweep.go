package experiment

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// MaxPoints bounds the combinations of a sweep.
const MaxPoints = 10_000

// axis is one swept key.
type axis struct {
	key    *setting.Node
	path   []string
	names  []*setting.Node // as typed, or of the alternatives
	values []*setting.Node
}

func newAxis(key, values *setting.Node) axis {
	a := axis{key: key, path: strings.Split(key.Text, "."), names: values.Keys, values: values.Values}
	if values.Kind == setting.Scalar {
		a.values = []*setting.Node{values}
	}
	if values.Kind != setting.Mapping {
		for _, value := range a.values {
			a.names = append(a.names, setting.Text(value.String(), value.Position))
		}
	}
	return a
}

func axesOf(root *setting.Node) []axis {
	var axes []axis
	if sweep := root.Get("sweep"); sweep != nil {
		for i, key := range sweep.Keys {
			axes = append(axes, newAxis(key, sweep.Values[i]))
		}
	}
	return axes
}

// find returns the index of the value of that name, or -1.
func (a axis) find(name string) int {
	if exact := slices.IndexFunc(a.names, func(n *setting.Node) bool { return n.Text == name }); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(a.names, func(n *setting.Node) bool { return setting.SameValue(n.Text, name) })
}

func (a axis) texts() []string {
	return slice.Map(a.names, func(name *setting.Node) string { return name.Text })
}

// node writes the axis as a list where its values name themselves, and otherwise as a map.
func (a axis) node() *setting.Node {
	namesItself := func(name, value *setting.Node) bool { return name.Text == value.String() }
	if slices.EqualFunc(a.names, a.values, namesItself) {
		return &setting.Node{Kind: setting.List, Values: a.values, Position: a.key.Position}
	}
	return &setting.Node{Kind: setting.Mapping, Keys: a.names, Values: a.values, Position: a.key.Position}
}

// axes returns the swept keys that are well formed.
func (c *checker) axes(root *setting.Node) []axis {
	return slices.DeleteFunc(axesOf(root), func(a axis) bool {
		seen := map[string]bool{}
		for i, name := range a.names {
			if a.values[i].Kind == setting.Null {
				c.Add(a.values[i].Position, "sweep: %s: an empty value; write {} for an empty section", a.key.Text)
			} else if seen[name.Text] {
				c.Add(name.Position, "sweep: %s: %s is given twice", a.key.Text, name.Text)
			}
			seen[name.Text] = true
		}
		switch {
		case !setting.Has[Setup](a.path[0]):
			c.Add(a.key.Position,
				"sweep: %q is no key that can be swept; they start with one of %s, as audio.length does",
				a.path[0], strings.Join(setting.Keys[Setup](), ", "))
		case len(a.path) == 1 && len(a.values) > 0 && a.values[0].Kind == setting.List &&
			a.names[0].Text != a.values[0].String():
			c.Add(a.names[0].Position,
				"sweep: keys are dotted here, not nested; write %s.%s", a.key.Text, a.names[0].Text)
		case len(a.values) == 0:
			c.Add(a.key.Position, "sweep: %s has no values", a.key.Text)
		case len(a.path) > setting.MaxDepth:
			c.Add(a.key.Position, "sweep: the key is past the limit of %d levels", setting.MaxDepth)
		default:
			return false
		}
		return true
	})
}

// points decodes every combination that is not skipped.
func (c *checker) points(setup *setting.Node, axes []axis, e *Experiment) []Point {
	count := 1
	for _, a := range axes {
		count *= len(a.values)
		if count > MaxPoints {
			c.Add(a.key.Position, "sweep: more combinations than the limit of %d", MaxPoints)
			return nil
		}
	}
	shortFirst := make([]int, len(axes))
	for i := range axes {
		shortFirst[i] = i
	}
	slices.SortStableFunc(shortFirst, func(a, b int) int { return len(axes[a].path) - len(axes[b].path) })

	var points []Point
	for combination := range count {
		point, chosen := Point{Values: make([]string, len(axes)), node: setup}, make([]*setting.Node, len(axes))
		for i, a := range slices.Backward(axes) {
			point.Values[i], chosen[i] = a.names[combination%len(a.values)].Text, a.values[combination%len(a.values)]
			combination /= len(a.values)
		}
		if slices.ContainsFunc(e.Skip, func(skip Where) bool { return e.Matches(&point, skip) }) {
			continue
		}
		for _, i := range shortFirst {
			point.node = c.assign(point.node, axes[i].path, chosen[i], axes[i].key.Position)
		}
		if !slices.ContainsFunc(chosen, func(value *setting.Node) bool { return value.Kind == setting.Null }) {
			c.decode(&point, axes)
			points = append(points, point)
		}
		if len(c.Problems) > MaxPoints {
			return nil // the same mistakes recur at every point
		}
	}
	if len(points) == 0 && len(c.Problems) == 0 {
		c.Add(c.root.Get("skip").Position, "skip: leaves no point to run")
	}
	return points
}

// assign is [setting.Node.With], but it refuses to turn a plain value into a section.
func (c *checker) assign(root *setting.Node, path []string, value *setting.Node, at setting.Position) *setting.Node {
	for depth := range path {
		outer := root.Get(path[:depth]...)
		if outer != nil && (outer.Kind == setting.Scalar || outer.Kind == setting.List) {
			c.Add(at, "%s does not apply: %s is %s, which has no keys",
				strings.Join(path, "."), strings.Join(path[:depth], "."), outer)
			return root
		}
	}
	return root.With(path, value, at)
}

// Matches reports whether the point has those values. A key that is not swept is looked up in its settings.
func (e *Experiment) Matches(point *Point, where Where) bool {
	for _, want := range where {
		if i := slices.Index(e.Keys, want.Name); i >= 0 {
			if !setting.SameValue(point.Values[i], want.Value) {
				return false
			}
			continue
		}
		fixed := point.node.Get(strings.Split(want.Name, ".")...)
		if want.Name != foldKey && (fixed == nil || !setting.SameValue(fixed.String(), want.Value)) {
			return false
		}
	}
	return true
}

// OnePoint returns the first point. If the sweep changes what matters of a setup, the error gives the reason
// why that will not do, and the flags that choose a point.
func (e *Experiment) OnePoint(why string, matters func(Setup) Setup) (Point, error) {
	first := e.Points[0]
	differs := func(p Point) bool { return setting.Key(matters(p.Setup)) != setting.Key(matters(first.Setup)) }
	if !slices.ContainsFunc(e.Points[1:], differs) {
		return first, nil
	}
	var flags []string
	for i, key := range e.Keys {
		if slices.ContainsFunc(e.Points, func(p Point) bool { return p.Values[i] != first.Values[i] }) {
			flags = append(flags, "--set "+wording.ShellWord(key+"="+first.Values[i]))
		}
	}
	return first, first.Blame("sweep", fmt.Errorf("%s; choose its point, as with %s", why, strings.Join(flags, " ")))
}
