package study

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// described is a section of settings that is being put into words. It notes the keys that have been
// used, so that one which no sentence knows, such as a plug-in's, is still told.
type described struct {
	given, defaults *setting.Node
	used            map[string]bool
}

// describeSettings takes its defaults from the section's type or preset, if it has one.
func describeSettings[T any](settings T) *described {
	d := &described{given: setting.Encode(settings), used: map[string]bool{}}
	bare := &setting.Node{Kind: setting.Mapping}
	for _, key := range []string{"type", "preset"} {
		bare = bare.With([]string{key}, d.given.Get(key), setting.Position{})
	}
	d.defaults = setting.Encode(*setting.Decode[T](&setting.Decoder{}, bare, ""))
	return d
}

// replace gives a dotted key other words for its value.
func (d *described) replace(key, words string) {
	d.given = d.given.With(strings.Split(key, "."), setting.Text(words, setting.Position{}), setting.Position{})
	d.used[key] = true
}

// sections returns what lies under a key: nothing, one section, or each of a list.
func (d *described) sections(key string) []*described {
	d.used[key] = true
	return slice.Map(d.given.Get(key).Items(), func(node *setting.Node) *described {
		return &described{given: node, used: map[string]bool{}}
	})
}

// value is a dotted key's value as text. It is empty if the key is unset or switched off.
func (d *described) value(key string) string {
	d.used[key] = true
	node := d.given.Get(strings.Split(key, ".")...)
	off := []string{"false", "none", "0s", "0"}
	switch key {
	case "snr", "noise.snr":
		off = nil // 0 dB is much noise
	case "attempts", "repeats":
		off = append(off, "1")
	}
	if node == nil || slices.Contains(off, node.Text) {
		return ""
	}
	return inWords(node)
}

var placeholder = regexp.MustCompile(`\{([a-z_.]+)(?::([^}]+))?\}`)

// say fills a clause, as [setting.Describer] defines it.
func (d *described) say(template string) string {
	complete := true
	text := placeholder.ReplaceAllStringFunc(template, func(found string) string {
		match := placeholder.FindStringSubmatch(found)
		value := d.value(match[1])
		complete = complete && value != ""
		number, _ := strconv.ParseFloat(value, 64)
		switch form := match[2]; form {
		case "":
			return value
		case "?":
			return ""
		case "%":
			return strconv.FormatFloat(100*number, 'g', 6, 64) + " %"
		default:
			return wording.Count(int(number), form)
		}
	})
	if !complete {
		return ""
	}
	return text
}

// sayAll returns the templates that can be filled.
func (d *described) sayAll(templates ...string) []string {
	return nonEmpty(slice.Map(templates, d.say)...)
}

// part returns a feature's, classifier's or protocol's own sentence, or else the plain one.
func (d *described) part(settings any, plain string) string {
	if describer, ok := settings.(setting.Describer); ok {
		return strings.Join(d.sayAll(describer.Describe()...), "")
	}
	return plain
}

// rest tells the keys that differ from their defaults and that nothing has used, as in " (k = 3)".
func (d *described) rest() string {
	var pairs []string
	var visit func(node, defaults *setting.Node, prefix string)
	visit = func(node, defaults *setting.Node, prefix string) {
		for i, key := range node.Keys {
			name, value, usual := prefix+key.Text, node.Values[i], defaults.Get(key.Text)
			switch {
			case d.used[name] || usual != nil && usual.String() == value.String():
			case value.Kind == setting.Mapping:
				visit(value, usual, name+".")
			default:
				pairs = append(pairs, strings.NewReplacer("_", " ", ".", " ").Replace(name)+" = "+inWords(value))
			}
		}
	}
	visit(d.given, d.defaults, "")
	if pairs == nil {
		return ""
	}
	return " (" + strings.Join(pairs, "; ") + ")"
}

var withUnit = regexp.MustCompile(`^(-?[\d.]+)(ms|s|%|dB|Hz)$`)

func inWords(node *setting.Node) string {
	switch node.Kind {
	case setting.List:
		return wording.And(slice.Map(node.Values, inWords))
	case setting.Mapping:
		pairs := make([]string, len(node.Keys))
		for i, key := range node.Keys {
			pairs[i] = key.Text + " " + strings.Join(slice.Map(node.Values[i].Items(), inWords), " or ")
		}
		return wording.And(pairs)
	}
	return spaced(node.Text)
}

// spaced parts a number from its unit.
func spaced(value string) string { return withUnit.ReplaceAllString(value, "$1 $2") }

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// sentence joins clauses after an opening. Without clauses it is empty.
func sentence(opening string, clauses []string, rest string) string {
	if len(clauses) == 0 {
		return ""
	}
	return opening + " " + wording.And(clauses) + rest + "."
}
