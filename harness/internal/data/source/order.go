package source

import (
	"cmp"
	"iter"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/wording"
)

func compareTakes(a, b *dataset.Take) int {
	if order := wording.NaturalOrder(a.User, b.User); order != 0 {
		return order
	}
	if order := wording.NaturalOrder(a.Session, b.Session); order != 0 {
		return order
	}
	if order := wording.NaturalOrder(a.Take, b.Take); order != 0 {
		return order
	}
	return cmp.Or(wording.NaturalOrder(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
}

// sorted returns the takes in natural order. It sorts pointers, as takes are large.
func sorted(takes []dataset.Take) []dataset.Take {
	order := make([]*dataset.Take, len(takes))
	for i := range takes {
		order[i] = &takes[i]
	}
	if slices.IsSortedFunc(order, compareTakes) {
		return takes
	}
	slices.SortFunc(order, compareTakes)
	result := make([]dataset.Take, len(takes))
	for i, take := range order {
		result[i] = *take
	}
	return result
}

// runs splits takes wherever two neighbours are not alike.
func runs(takes []dataset.Take, alike func(a, b *dataset.Take) bool) iter.Seq[[]dataset.Take] {
	return func(yield func([]dataset.Take) bool) {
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

func sameUser(a, b *dataset.Take) bool    { return a.User == b.User }
func sameSession(a, b *dataset.Take) bool { return sameUser(a, b) && a.Session == b.Session }
func sameTake(a, b *dataset.Take) bool    { return sameSession(a, b) && a.Take == b.Take }
