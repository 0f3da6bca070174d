package experiment

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// plainText is neither quoted nor a list.
var plainText = regexp.MustCompile(`^\s*[^\s"'\[]`)

// set applies one --set to the tree.
func (c *checker) set(assignment, here string) {
	at := setting.Position{Source: setting.Source{Name: "--set " + assignment, Dir: here}}
	key, text, ok := strings.Cut(assignment, "=")
	key = strings.TrimSpace(key)
	if !ok || key == "" {
		c.Add(at, "expected KEY=VALUE, such as audio.length=1s")
		return
	}
	path := strings.Split(key, ".")
	value, problems := setting.ParseFlag(text, at.Source)
	if setting.HoldsText[File](path) && plainText.MatchString(text) && (value == nil || value.Kind != setting.Null) {
		value, problems = setting.Text(strings.TrimSpace(text), at), nil // a colon or a # is part of it
	}
	c.Problems = append(c.Problems, problems...)
	if value == nil {
		return
	}
	if value.Kind == setting.Null {
		value = nil // which removes the key
	}
	if len(path) > setting.MaxDepth {
		c.Add(at, "the key is past the limit of %d levels", setting.MaxDepth)
		return
	}
	if path[0] == "sweep" || path[0] == "baseline" { // their own keys are dotted
		path = strings.SplitN(key, ".", 2)
	}
	if a := findAxis(axesOf(c.root), strings.Join(path, ".")); a != nil {
		c.setAxis(c.narrow(*a, value), at)
		return
	}
	c.change(path, at, func(outer *setting.Node, rest []string) *setting.Node {
		return c.assign(outer, rest, value, at)
	})
}

// change edits a key wherever its value comes from: the file, or the values of the nearest swept key that holds it.
func (c *checker) change(path []string, at setting.Position, edit func(*setting.Node, []string) *setting.Node) {
	for n := len(path); n > 0; n-- {
		if a := findAxis(axesOf(c.root), strings.Join(path[:n], ".")); a != nil {
			a.values = slice.Map(a.values, func(value *setting.Node) *setting.Node { return edit(value, path[n:]) })
			c.setAxis(*a, at)
			return
		}
	}
	c.root = edit(c.root, path)
}

// setAxis ends the sweep of a key whose values are nil.
func (c *checker) setAxis(a axis, at setting.Position) {
	var values *setting.Node
	if a.values != nil {
		values = a.node()
	}
	c.root = c.root.With([]string{"sweep", a.key.Text}, values, at)
}

// narrow keeps the named values of a sweep. What names none of them is a new value.
func (c *checker) narrow(a axis, to *setting.Node) axis {
	narrowed := axis{key: a.key, path: a.path}
	if to == nil {
		return narrowed
	}
	wanted := []*setting.Node{to}
	if to.Kind == setting.List && a.find(to.String()) < 0 {
		wanted = to.Values
	}
	narrowed.values = []*setting.Node{}
	for _, value := range wanted {
		name := setting.Text(value.String(), value.Position)
		if i := a.find(name.Text); i >= 0 {
			name, value = a.names[i], a.values[i]
		} else if value.Kind == setting.Scalar && len(a.values) > 0 && a.values[0].Kind == setting.Mapping {
			c.Add(value.Position, "%s has no alternative %q; %s",
				a.key.Text, name.Text, setting.Suggest(name.Text, a.texts()))
			return a
		}
		narrowed.names, narrowed.values = append(narrowed.names, name), append(narrowed.values, value)
	}
	return narrowed
}

// moveData applies --data to the dataset, or to each of its alternatives.
func (c *checker) moveData(path, here string) {
	at := setting.Position{Source: setting.Source{Name: "--data " + path, Dir: here}}
	path = at.Resolve(path)
	for _, a := range axesOf(c.root) {
		if slices.Contains([]string{"dataset.path", "dataset.simulate", "dataset.manifest"}, a.key.Text) {
			c.Add(at, "does not apply, since %s is swept", a.key.Text)
			return
		}
	}
	move := func(section *setting.Node) *setting.Node {
		if section == nil {
			section = &setting.Node{Position: at}
		}
		// Its mistakes are reported later, once the sweep has filled in its keys.
		before := setting.Decode[source.Settings](&setting.Decoder{}, section, "")
		old, moved := setting.Encode(*before), setting.Encode(before.At(path))
		for _, key := range slices.Concat(old.Keys, moved.Keys) {
			value := moved.Get(key.Text)
			if was := old.Get(key.Text); value == nil {
				section = section.With([]string{key.Text}, nil, at)
			} else if was == nil || was.String() != value.String() {
				section = section.With([]string{key.Text}, setting.Text(value.Text, at), at)
			}
		}
		return section
	}
	c.change([]string{"dataset"}, at, func(outer *setting.Node, rest []string) *setting.Node {
		return outer.With(rest, move(outer.Get(rest...)), at)
	})
}
