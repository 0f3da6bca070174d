package gmm

import (
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

// Expectation is the E step for one mixture. It keeps the densities between its two
// halves, because an HMM knows a frame's weight only once all states are scored.
// The zero value is ready to use, and later steps reuse its memory.
type Expectation struct {
	shortlist Shortlist
	gaussians int
	totals    []kernel.Lanes // for each tile
	shares    []kernel.Lanes // for each tile and each Gaussian on its list
	masks     []uint32       // in the same order: a bit for each frame that Accumulate added
}

// Score writes the log-likelihood of each frame on the shortlist, at that frame's index.
func (e *Expectation) Score(logLikelihoods []float32, mixture kernel.Gaussians, shortlist Shortlist) {
	pairs := 0
	for _, list := range shortlist.lists {
		pairs += len(list)
	}
	e.shortlist, e.gaussians = shortlist, mixture.Len()
	e.totals = slice.Resized(e.totals, len(shortlist.lists))
	e.shares, e.masks = slice.Resized(e.shares, pairs), slice.Resized(e.masks, pairs)
	frames, shares := shortlist.frames, e.shares
	var scores kernel.Lanes
	for tile, list := range shortlist.lists {
		places := placesIn(frames.places, tile)
		mixture.Score(&scores, &e.totals[tile], shares, frames.tile(tile), len(places), list)
		for t, place := range places {
			logLikelihoods[place] = scores[t]
		}
		shares = shares[len(list):]
	}
}

// Accumulate adds the frames that were scored, each with the weight at its index.
// It skips a Gaussian whose weighted posterior at a frame is least or less.
func (e *Expectation) Accumulate(into Accumulator, weights []float32, least float64) {
	const negligible = 1e-12 // multiplied by a share, anything smaller could be denormal
	frames, pair := e.shortlist.frames, 0
	for tile, list := range e.shortlist.lists {
		var scale kernel.Lanes
		for t, place := range placesIn(frames.places, tile) {
			if weights[place] > negligible {
				scale[t] = weights[place] / e.totals[tile][t]
			}
		}
		rows := frames.rowsOf(tile)
		into.moments.Accumulate(e.masks[pair:], rows, e.shares[pair:], &scale, float32(max(least, negligible)), list)
		pair += len(list)
	}
}
