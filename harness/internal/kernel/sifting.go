package kernel

import (
	"math"
	"slices"
	"sync"

	"earmark/harness/internal/base/slice"
)

// perFrame holds one value for each frame that a [Sieve] takes at once.
type perFrame[T any] = [sieveFrames]T

// sifting is the working memory of [Sieve.Score].
type sifting struct {
	sieve    *Sieve
	cells    []perFrame[uint8] // for each of SieveColumns, the cell of each frame
	rows     []float32         // SieveColumns values for each frame
	cellRows []uint8           // the cells in the same order
	// For each Gaussian, an n at each frame such that its weighted density is at most 2^(peak - boundStep (n-1)).
	bounds []perFrame[uint8]
	masks  []uint64 // of frames that are to meet a Gaussian
	firsts []uint32 // the meeting of each mask's lowest bit

	meetings  []uint32            // a Gaussian's index times sieveFrames, plus a frame's
	densities []float32           // for each meeting, as a power of 2
	top       perFrame[float32]   // each frame's best density
	sums      []perFrame[float32] // for each mixture
}

var siftings = sync.Pool{New: func() any { return new(sifting) }}

// reset makes room for a sieve.
func (w *sifting) reset(s *Sieve) {
	columns := SieveColumns(s.width)
	w.sieve = s
	w.cells, w.rows = slice.Resized(w.cells, columns), slice.Resized(w.rows, columns*sieveFrames)
	w.cellRows = slice.Resized(w.cellRows, len(w.rows))
	w.bounds, w.sums = slice.Resized(w.bounds, len(s.offsets)), slice.Resized(w.sums, s.mixtures)
	w.masks, w.firsts = slice.Resized(w.masks, 2*len(s.owners)), slice.Resized(w.firsts, 2*len(s.owners))
}

// Placed holds frames, and the cells in which their values lie. Each has [SieveColumns] of both, padded with 0.
type Placed struct {
	Rows  []float32
	Cells []uint8
}

// Score returns the log-likelihoods of the frames at some places, a column for each mixture.
// It may leave out a Gaussian at a frame where its weighted density is below 2^-margin of the best in all
// the mixtures. A frame's scores do not depend on the other frames.
func (s *Sieve) Score(from Placed, places []int32, margin float32) []float32 {
	work := siftings.Get().(*sifting)
	defer siftings.Put(work)
	work.reset(s)
	scores := make([]float32, len(places)*s.mixtures)
	for at := 0; at < len(places); at += sieveFrames {
		tile := places[at:min(at+sieveFrames, len(places))]
		work.sift(from, tile, margin)
		for i := range work.sums {
			copy(scores[i*len(places)+at:], work.sums[i][:len(tile)])
		}
	}
	return scores
}

// sift leaves the scores of one tile of frames in sums.
func (w *sifting) sift(from Placed, places []int32, margin float32) {
	w.gather(from, places)
	frames := len(places)
	w.meetings, w.densities = w.meetings[:0], w.densities[:0]

	// The Gaussians of the best bounds show how good each frame's best density is at least.
	var low, high perFrame[uint8]
	for t, least := range w.bound(frames) {
		w.top[t], high[t] = LeastLogLikelihood, uint8(min(int(least)+1, math.MaxUint8-1))
		if t >= frames {
			low[t] = math.MaxUint8 // above high, so that an unused lane meets nothing
		}
	}
	w.meet(&low, &high)

	// Any other Gaussian matters only if its bound comes within the margin of that.
	for t, top := range w.top[:frames] {
		steps := (w.sieve.peak-top+margin)/boundStep + 1
		low[t], high[t] = high[t]+1, uint8(max(min(steps, math.MaxUint8), 0))
	}
	w.meet(&low, &high)
	w.sum(frames)
}

func (w *sifting) gather(from Placed, places []int32) {
	columns := len(w.cells)
	checkList(places, min(len(from.Rows), len(from.Cells))/columns)
	byFrame := w.cellRows[:len(places)*columns]
	fetchSIMD(&w.rows[0], &from.Rows[0], &byFrame[0], &from.Cells[0], &places[0], columns, len(places))
	for first := 0; first < columns; first += 8 {
		cells := (*[8]perFrame[uint8])(w.cells[first:])
		for t := range min(len(places), sieveFrames) {
			c := (*[8]uint8)(byFrame[t*columns+first:])
			cells[0][t], cells[1][t], cells[2][t], cells[3][t] = c[0], c[1], c[2], c[3]
			cells[4][t], cells[5][t], cells[6][t], cells[7][t] = c[4], c[5], c[6], c[7]
		}
	}
}

// bound fills the bounds, and returns each frame's least.
func (w *sifting) bound(frames int) (least perFrame[uint8]) {
	s, columns := w.sieve, SieveColumns(w.sieve.width)
	for t := range least {
		least[t] = math.MaxUint8
	}
	quarterBytes := columns / 4 * 2 * Cells
	boundSIMD(&w.bounds[0][0], &least[0], &w.cells[0][0], &s.tables[0][0], &s.offsets[0],
		frames, quarterBytes, len(w.bounds)/2)
	return least
}

// meet adds the meetings whose bound is from low to high, Gaussian by Gaussian, and raises top to their densities.
func (w *sifting) meet(low, high *perFrame[uint8]) {
	s, columns, done, found := w.sieve, SieveColumns(w.sieve.width), len(w.meetings), 0
	betweenSIMD(&w.masks[0], &w.firsts[0], &found, &w.bounds[0][0], &low[0], &high[0], len(s.owners))
	if found == 0 {
		return
	}
	// The assembly works in whole vectors, so both lists need spare room, and the spare meetings must exist.
	added := 0
	w.meetings = slices.Grow(w.meetings, 64*found+Tile)
	meetings := w.meetings[done:cap(w.meetings)]
	listSIMD(&meetings[0], &added, &w.masks[0], &w.firsts[0], found)
	clear(meetings[added:][:4])
	w.meetings, w.densities = w.meetings[:done+added], slices.Grow(w.densities, added+Tile)[:done+added]
	meetSIMD(&w.densities[done], &w.top[0], &meetings[0], &w.rows[0], &s.rows[0], &s.constants[0], 4*columns, added)
}

// sum adds up the densities of each frame and mixture. One below 2^-100 of the frame's best counts as that much.
func (w *sifting) sum(frames int) {
	shares := w.densities
	for i, meeting := range w.meetings {
		shares[i] -= w.top[meeting%sieveFrames]
	}
	powersSIMD(&shares[0], len(shares))
	sums, owners := w.sums, w.sieve.owners
	clear(sums)
	for i, meeting := range w.meetings {
		sums[owners[meeting/sieveFrames]][meeting%sieveFrames] += shares[i]
	}
	for i := range sums {
		logarithmsSIMD(&sums[i][0], &w.top[0], frames)
	}
}
