package setting

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"earmark/harness/internal/base/slice"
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
func (n *Node) MarshalJSON() ([]byte, error) { return []byte(n.json()), nil }

func (n *Node) json() string {
	parts := slice.Map(n.Values, (*Node).json)
	switch {
	case n.Kind == Null:
		return "null"
	case n.Kind == List:
		return "[" + strings.Join(parts, ",") + "]"
	case n.Kind == Scalar && jsonLiteral.MatchString(n.Text):
		return n.Text
	case n.Kind == Scalar:
		return quote(n.Text)
	}
	for i, key := range n.Keys {
		parts[i] = quote(key.Text) + ":" + parts[i]
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// unsafeInYAML are the characters that JSON leaves bare, and that YAML refuses or takes for a line break.
var unsafeInYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return unsafeInYAML.ReplaceAllStringFunc(string(quoted), func(character string) string {
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}
