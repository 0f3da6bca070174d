package response

import (
	"math"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"
)

const (
	// mostDrift is the most by which two clocks may differ.
	mostDrift = 1000e-6
	// driftCells is into how many ranges of frequency the search divides a frame.
	driftCells = 64
	// leastGain in log-likelihood makes a drift believable.
	leastGain = 6
)

// follow returns the view of a span under the best clock whose drift lies within doubt of this one's.
func (j *job) follow(s span, c clock, doubt float64) *view {
	v := j.view(s, c)
	search := newDriftSearch(v)
	// A step moves one end of the span by a sample against the other.
	step := 1 / float64(s.length())
	coarse, _ := search.best(0, step, int(math.Ceil(doubt/step)))
	drift, height := search.best(coarse, step/4, 3)
	// In one sweep, drift cannot be told from a path that delays some frequencies more.
	measurable := doubt > 0 && (!j.sweep || s.length() > len(j.probe)*3/2)
	if _, unchanged := search.best(0, step, 0); measurable && height-unchanged >= leastGain {
		c.drift += drift
		v = j.view(s, c)
	}
	// Without the probe, each cell would add 1 to the height, with a variance of 1.
	cells := float64(len(search.cross[0]))
	v.evidence = (height - cells) / math.Sqrt(cells)
	return v
}

// driftSearch holds the cross-spectrum of take and probe, frame by frame. Drift turns its phase in
// proportion to time and frequency, and the right correction makes the frames add up.
type driftSearch struct {
	cross [][]complex64 // by frame and cell, scaled so that noise adds up to a power of 1 in each cell
	hop   float64       // samples from one frame to the next
}

func newDriftSearch(v *view) driftSearch {
	cells := min(driftCells, v.frame/2)
	width := v.frame / 2 / cells
	s := driftSearch{cross: table(v.memory.Bins, v.frames(), cells), hop: float64(v.frame / 2)}
	v.weigh(v.recorded, doubting)
	product, precision, sums := make([]complex64, v.Bins()), make([]float32, v.Bins()), make([]float32, cells)
	for m, row := range s.cross {
		c64.MulConj(product, v.recorded[m], v.emitted[m])
		c64.MulReal(product, product, v.weights[m])
		f32.MulAdd(precision, v.weights[m], v.emittedPower[m])
		for c := range row {
			var sum complex64
			for _, value := range product[c*width:][:width] {
				sum += value
			}
			row[c] = sum
		}
	}
	for c := range sums {
		sums[c] = float32(1 / math.Sqrt(overlap*float64(f32.Sum(precision[c*width:][:width]))+tiny))
	}
	for _, row := range s.cross {
		c64.MulReal(row, row, sums)
	}
	return s
}

// best tries the drifts that lie up to count steps from centre, and interpolates between them.
func (s driftSearch) best(centre, step float64, count int) (drift, height float64) {
	cells := len(s.cross[0])
	turns, stepTurns := s.turns(centre-float64(count)*step), s.turns(step)
	heights, sum, top := make([]float64, 2*count+1), make([]complex64, cells), 0
	for i := range heights {
		clear(sum)
		for _, row := range s.cross { // by Horner's rule; the phase that all frames share does not matter
			c64.Mul(sum, sum, turns)
			c64.Add(sum, sum, row)
		}
		c64.Mul(turns, turns, stepTurns)
		heights[i] = float64(real(c64.DotProductConj(sum, sum)))
		if heights[i] > heights[top] {
			top = i
		}
	}
	place := float64(top - count)
	if top > 0 && top < 2*count {
		before, after := heights[top]-heights[top-1], heights[top]-heights[top+1]
		place += (before - after) / (before + after) / 2
	}
	return centre + place*step, heights[top]
}

// turns is by how much a drift turns each cell from one frame to the next.
func (s driftSearch) turns(drift float64) []complex64 {
	turns := make([]complex64, len(s.cross[0]))
	for c := range turns {
		turns[c] = turn(math.Pi * (float64(c) + 0.5) / float64(len(turns)) * drift * s.hop)
	}
	return turns
}
