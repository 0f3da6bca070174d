package metric

import (
	"math"

	"earmark/harness/score"
)

// gallery describes the models that a test meets, over the folds that have it.
type gallery struct {
	table  *score.Table
	folds  float64
	models float64 // the sum of their numbers
	chance float64 // the sum of the reciprocals
}

// newGallery needs the number of folds that meet one model fewer than the table has, and of those that meet all.
func newGallery(table *score.Table, smaller, whole float64) *gallery {
	n := float64(len(table.Models))
	return &gallery{table, smaller + whole, smaller*(n-1) + whole*n, smaller/max(n-1, 1) + whole/n}
}

// knownTest is an enrolled user's test, in all the folds that its table stands for. There may be millions.
type knownTest struct {
	*gallery
	index, column        int32 // of its user's own score
	better, tied         int32 // other models that score higher, and the same
	betterGone, tiedGone int32 // folds that leave out one of the former, or of the latter
}

func (k *knownTest) test() *score.Test { return &k.table.Tests[k.index] }

func (k *knownTest) row() []float64 { return k.table.Row(int(k.index)) }

func (k *knownTest) user() int { return k.table.Models[k.column].User }

// own is its user's score, or -Inf if that failed or was not scored.
func (k *knownTest) own() float64 {
	if own := k.row()[k.column]; !math.IsNaN(own) {
		return own
	}
	return math.Inf(-1)
}

// countRivals needs to know of each user whether some fold leaves them out.
func (k *knownTest) countRivals(leftOut []bool) {
	own := k.own()
	for m, value := range k.row() {
		if !(value >= own) || m == int(k.column) {
			continue
		}
		rivals, rivalsGone := &k.better, &k.betterGone
		if value == own {
			rivals, rivalsGone = &k.tied, &k.tiedGone
		}
		*rivals++
		if leftOut[k.table.Models[m].User] {
			*rivalsGone++
		}
	}
}

// right counts the folds in which the test's user is among the n best. A tie is shared.
func (k *knownTest) right(n int32) float64 {
	if k.own() < lowest {
		return 0
	}
	credit := func(better, tied int32) float64 { return min(max(float64(n-better)/float64(max(tied+1, 1)), 0), 1) }
	betterGone, tiedGone := float64(k.betterGone), float64(k.tiedGone)
	return betterGone*credit(k.better-1, k.tied) + tiedGone*credit(k.better, k.tied-1) +
		(k.folds-betterGone-tiedGone)*credit(k.better, k.tied)
}
