package dataset

import (
	"maps"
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
