package setting

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// String gives a scalar as typed, and anything else as YAML on one line.
func (n *Node) String() string {
	if n.Kind == Scalar {
		return n.Text
	}
	return strings.TrimSpace(write(n.toYAML(math.MaxInt)))
}

// YAML writes a mapping as a person would: short parts on one line, long ones in blocks.
func (n *Node) YAML() string {
	const shortPart = 6 // nodes
	document := n.toYAML(shortPart)
	document.Style = 0
	return write(document)
}

func write(document *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		panic("setting: " + err.Error())
	}
	return text.String()
}

func (n *Node) toYAML(longestLine int) *yaml.Node {
	out := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(n.Text, "\uFFFD")}
	switch n.Kind {
	case Null:
		out.Value = "~"
		return out
	case Scalar:
		if out.ShortTag() == "!!null" || n.Text == "<<" || strings.ContainsAny(n.Text, "\n\t") {
			out.Style = yaml.DoubleQuotedStyle
		}
		return out
	case List:
		out.Kind = yaml.SequenceNode
	case Mapping:
		out.Kind = yaml.MappingNode
	}
	if size := n.descendants(); size <= longestLine || n.Kind == List && size == len(n.Values) {
		out.Style = yaml.FlowStyle
	}
	for i, value := range n.Values {
		if n.Kind == Mapping {
			out.Content = append(out.Content, n.Keys[i].toYAML(longestLine))
		}
		out.Content = append(out.Content, value.toYAML(longestLine))
	}
	return out
}

func (n *Node) descendants() int {
	count := len(n.Values)
	for _, value := range n.Values {
		count += value.descendants()
	}
	return count
}

var jsonLiteral = regexp.MustCompile(`^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$`)

// MarshalJSON keeps the keys' order and the scalars' spelling, so that [Parse] gives the tree back.
func (n *Node) MarshalJSON() ([]byte, error) {
	switch {
	case n.Kind == Null:
		return []byte("null"), nil
	case n.Kind == List:
		return json.Marshal(append([]*Node{}, n.Values...))
	case n.Kind == Scalar && jsonLiteral.MatchString(n.Text):
		return []byte(n.Text), nil
	case n.Kind == Scalar:
		return quote(n.Text), nil
	}
	pairs := make([][]byte, len(n.Keys))
	for i, key := range n.Keys {
		value, err := n.Values[i].MarshalJSON()
		if err != nil {
			return nil, err
		}
		pairs[i] = slices.Concat(quote(key.Text), []byte(":"), value)
	}
	return slices.Concat([]byte("{"), bytes.Join(pairs, []byte(",")), []byte("}")), nil
}

// unsafeInYAML are the characters that JSON leaves bare, and that YAML refuses or takes for a line break.
var unsafeInYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return unsafeInYAML.ReplaceAllFunc(quoted, func(character []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(character)[0])
	})
}
