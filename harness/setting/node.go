package setting

import (
	"slices"
	"strings"
)

// Kind is the form of a [Node].
type Kind int

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// Node is a piece of YAML that knows where it was typed. Nodes are never changed,
// so trees share them freely.
type Node struct {
	Kind   Kind
	Text   string  // of a Scalar, as typed
	Keys   []*Node // of a Mapping
	Values []*Node // of a Mapping or a List
	Position
}

// Text returns a scalar node.
func Text(text string, at Position) *Node { return &Node{Kind: Scalar, Text: text, Position: at} }

func (n *Node) index(key string) int {
	return slices.IndexFunc(n.Keys, func(k *Node) bool { return k.Text == key })
}

// Get returns the value under a path of keys, or nil.
func (n *Node) Get(path ...string) *Node {
	if n == nil || len(path) == 0 {
		return n
	}
	if i := n.index(path[0]); i >= 0 {
		return n.Values[i].Get(path[1:]...)
	}
	return nil
}

// Items returns a list's values. Any other node stands for a list of one, and nil for none.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Values
	}
	return []*Node{n}
}

// Nearest follows a dotted key as far as it was typed.
func (n *Node) Nearest(key string) *Node {
	for step := range strings.SplitSeq(key, ".") {
		if n.Get(step) == nil {
			break
		}
		n = n.Get(step)
	}
	return n
}

// With returns a tree that has value under the path of keys, or nothing there if value
// is nil. New keys stand at the given position. A scalar or list on the way is replaced.
func (n *Node) With(path []string, value *Node, at Position) *Node {
	if len(path) == 0 {
		return value
	}
	if value == nil && n.Get(path...) == nil {
		return n
	}
	changed := Node{Kind: Mapping, Position: at}
	if n != nil && n.Kind == Mapping {
		changed = Node{Kind: Mapping, Keys: slices.Clone(n.Keys), Values: slices.Clone(n.Values), Position: n.Position}
	}
	child := n.Get(path[0]).With(path[1:], value, at)
	switch i := changed.index(path[0]); {
	case i < 0:
		changed.add(Text(path[0], at), child)
	case child == nil:
		changed.Keys, changed.Values = slices.Delete(changed.Keys, i, i+1), slices.Delete(changed.Values, i, i+1)
	default:
		changed.Values[i] = child
	}
	return &changed
}

func (n *Node) add(key, value *Node) {
	n.Keys, n.Values = append(n.Keys, key), append(n.Values, value)
}

// Rewrite returns the tree with each scalar's text passed through change. Keys stay.
func (n *Node) Rewrite(change func(scalar *Node) string) *Node {
	if n.Kind == Scalar {
		return Text(change(n), n.Position)
	}
	changed := *n
	changed.Values = make([]*Node, len(n.Values))
	for i, value := range n.Values {
		changed.Values[i] = value.Rewrite(change)
	}
	return &changed
}
