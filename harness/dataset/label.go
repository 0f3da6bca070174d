package dataset

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/base/wording"
)

// Identifying are the labels that tell one take from another.
var Identifying = []string{"user", "session", "take"}

// Label returns the label of that name, be it user, session, take or a further one.
func (t Take) Label(name string) (value string, ok bool) {
	switch name {
	case "user":
		return t.User, true
	case "session":
		return t.Session, true
	case "take":
		return t.Take, true
	}
	value, ok = t.Labels[name]
	if !ok {
		value, ok = t.Labels[strings.ToLower(name)] // a label from a column has its name in lower case
	}
	return value, ok
}

// SetLabel sets the label of that name.
func (t *Take) SetLabel(name, value string) {
	switch name {
	case "user":
		t.User = value
	case "session":
		t.Session = value
	case "take":
		t.Take = value
	default:
		if t.Labels == nil {
			t.Labels = map[string]string{}
		}
		t.Labels[name] = value
	}
}

// FurtherLabels names the labels beyond user, session and take.
func (d *Dataset) FurtherLabels() []string { return slices.Sorted(maps.Keys(d.Takes[0].Labels)) }

// Distinct returns the values that a label has in these takes, in natural order.
func Distinct(takes []Take, label string) []string {
	var values []string
	seen := map[string]bool{}
	for i := range takes {
		if value, ok := takes[i].Label(label); ok && !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	slices.SortFunc(values, wording.NaturalOrder)
	return values
}

var placeholder = regexp.MustCompile(`\{[\w.-]+\}`)

// FillIn names a file that belongs to the take. It puts the take's labels in place of a pattern's
// placeholders, and its path without the extension in place of {path}.
func (t Take) FillIn(pattern string) (file string, err error) {
	file = placeholder.ReplaceAllStringFunc(pattern, func(braced string) string {
		name := strings.Trim(braced, "{}")
		value, ok := t.Label(name)
		switch {
		case name == "path":
			value = strings.TrimSuffix(t.Path, path.Ext(t.Path))
		case !ok:
			err = fmt.Errorf("the takes have no label %s; "+
				"there are always {path}, {user}, {session} and {take}", braced)
		case !filepath.IsLocal(value):
			err = fmt.Errorf("the %s %q cannot be part of a file's name", name, value)
		}
		return filepath.FromSlash(value)
	})
	return file, err
}
