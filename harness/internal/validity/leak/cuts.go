package leak

import (
	"cmp"
	"slices"

	"earmark/harness/dataset"
)

func endsBefore(a, b *dataset.Take) bool { return a.End != 0 && a.End <= b.Start }

// areApart reports whether two takes lie in different files, or in different parts of one.
func areApart(a, b *dataset.Take) bool {
	return endsBefore(a, b) || endsBefore(b, a) || a.Path != b.Path
}

// cutsOverlap is false for equal cuts, which their prints show to be copies.
func cutsOverlap(a, b *dataset.Take) bool {
	return (a.Start != b.Start || a.End != b.End) && !areApart(a, b)
}

// chains groups the cuts of a file that overlaps link. Their pairs would grow with the square of the cuts.
func chains(takes []dataset.Take) (twins []Twins) {
	order := make([]int, len(takes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(takes[a].Path, takes[b].Path), cmp.Compare(takes[a].Start, takes[b].Start))
	})
	for len(order) > 0 {
		furthest, length, linked := &takes[order[0]], 1, false
		for ; length < len(order) && !areApart(furthest, &takes[order[length]]); length++ {
			next := &takes[order[length]]
			linked = linked || cutsOverlap(furthest, next)
			if furthest.End != 0 && (next.End == 0 || next.End > furthest.End) {
				furthest = next
			}
		}
		if linked {
			twins = append(twins, Twins{Takes: order[:length], Cuts: true})
		}
		order = order[length:]
	}
	return twins
}

// Original returns an earlier take of the group whose sound the i-th, from 1 on, repeats.
func (t Twins) Original(takes []dataset.Take, i int) int {
	for earlier := i - 1; t.Cuts && earlier > 0; earlier-- {
		if !areApart(&takes[t.Takes[earlier]], &takes[t.Takes[i]]) {
			return t.Takes[earlier]
		}
	}
	return t.Takes[0]
}
