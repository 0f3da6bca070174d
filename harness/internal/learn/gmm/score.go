package gmm

import (
	"sync"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

type scratch struct {
	tile                 []float32
	shares               []kernel.Lanes
	logLikelihood, total kernel.Lanes
	all                  []int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// countTo extends the list 0, 1, 2... to at least n numbers.
func countTo(list []int32, n int) []int32 {
	for i := len(list); i < n; i++ {
		list = append(list, int32(i))
	}
	return list
}

// Score returns the log-likelihood of the frames from first up to end, a column for each mixture.
// Columns of the take beyond the mixtures' width are ignored.
func Score(mixtures []kernel.Gaussians, take feature.Matrix, first, end int) feature.Matrix {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.tile = slice.Resized(s.tile, mixtures[0].Width*kernel.Tile)
	scores := feature.NewMatrix(end-first, len(mixtures))
	for at := first; at < end; at += kernel.Tile {
		frames := min(kernel.Tile, end-at)
		for i := range mixtures[0].Width {
			copy(s.tile[i*kernel.Tile:][:frames], take.Column(i)[at:])
		}
		for i, mixture := range mixtures {
			n := mixture.Len()
			s.shares, s.all = slice.Resized(s.shares, n), countTo(s.all, n)
			mixture.Score(&s.logLikelihood, &s.total, s.shares, s.tile, frames, s.all[:n])
			copy(scores.Column(i)[at-first:], s.logLikelihood[:frames])
		}
	}
	return scores
}
