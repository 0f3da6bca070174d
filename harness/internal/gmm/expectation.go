package gmm

import "earmark/harness/internal/kernel"

// Expectation is the E step for one mixture. It keeps the densities between its two
// halves, because an HMM knows a frame's weight only once all states are scored.
// The zero value is ready, and its memory serves again.
type Expectation struct {
	shortlist Shortlist
	gaussians int
	totals    []kernel.Lanes // for each tile
	shares    []kernel.Lanes // for each tile and each Gaussian on its list
	masks     []uint32       // likewise: the frames that Accumulate counted
}

// Score writes the log-likelihood of each frame on the shortlist to its place.
func (e *Expectation) Score(logLikelihoods []float32, mixture kernel.Gaussians, shortlist Shortlist) {
	pairs := 0
	for _, list := range shortlist.lists {
		pairs += len(list)
	}
	e.shortlist, e.gaussians = shortlist, mixture.Len()
	e.totals, e.shares, e.masks = resized(e.totals, len(shortlist.lists)), resized(e.shares, pairs), resized(e.masks, pairs)
	frames, shares := shortlist.frames, e.shares
	var scores kernel.Lanes
	for tile, list := range shortlist.lists {
		places := placesIn(frames.places, tile)
		mixture.Score(&scores, &e.totals[tile], shares, frames.columns[tile*frames.width:], len(places), list)
		for t, place := range places {
			logLikelihoods[place] = scores[t]
		}
		shares = shares[len(list):]
	}
}

// Accumulate adds the frames that were scored, each with the weight at its place.
// It skips a Gaussian whose part of a frame is least or less.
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
		rows := frames.rows[tile*kernel.Tile*frames.stride:]
		into.moments.Accumulate(e.masks[pair:], rows, e.shares[pair:], &scale, float32(max(least, negligible)), list)
		pair += len(list)
	}
}
