package dataset

import (
	"cmp"
	"slices"
	"strings"
)

// Compare orders labels naturally: runs of digits go by their value, so s2 comes before s10.
// It returns 0 only for equal text.
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	x, y := a, b
	for x != "" && y != "" {
		if !isDigit(x[0]) || !isDigit(y[0]) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		var m, n string
		m, x = cutNumber(x)
		n, y = cutNumber(y)
		if m != n {
			return cmp.Or(len(m)-len(n), strings.Compare(m, n))
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// cutNumber splits off the leading digits, less their leading zeros.
func cutNumber(text string) (number, rest string) {
	start, end := 0, 0
	for ; end < len(text) && isDigit(text[end]); end++ {
		if start == end && text[end] == '0' {
			start++
		}
	}
	return text[start:end], text[end:]
}

func compareTakes(a, b *Take) int {
	if order := Compare(a.User, b.User); order != 0 {
		return order
	}
	if order := Compare(a.Session, b.Session); order != 0 {
		return order
	}
	if order := Compare(a.Take, b.Take); order != 0 {
		return order
	}
	return cmp.Or(Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
}

// sorted returns the takes in natural order. It sorts pointers, as takes are large.
func sorted(takes []Take) []Take {
	order := make([]*Take, len(takes))
	for i := range takes {
		order[i] = &takes[i]
	}
	if slices.IsSortedFunc(order, compareTakes) {
		return takes
	}
	slices.SortFunc(order, compareTakes)
	result := make([]Take, len(takes))
	for i, take := range order {
		result[i] = *take
	}
	return result
}

// runs splits takes wherever two neighbours are not alike.
func runs(takes []Take, alike func(a, b *Take) bool) func(yield func([]Take) bool) {
	return func(yield func([]Take) bool) {
		for start, end := 0, 1; start < len(takes); end++ {
			if end == len(takes) || !alike(&takes[start], &takes[end]) {
				if !yield(takes[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

func sameUser(a, b *Take) bool    { return a.User == b.User }
func sameSession(a, b *Take) bool { return sameUser(a, b) && a.Session == b.Session }
func sameTake(a, b *Take) bool    { return sameSession(a, b) && a.Take == b.Take }

// Distinct returns the values that a label has in these takes, in natural order.
func Distinct(takes []Take, label string) []string {
	var values []string
	seen := map[string]bool{}
	for i := range takes {
		if value, ok := takes[i].Label(label); ok && !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	slices.SortFunc(values, Compare)
	return values
}
