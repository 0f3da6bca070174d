package response

import (
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"
)

const (
	// overlap is how many times the frames' bins outnumber the independent values in them.
	overlap = 2
	// binsPerCell share one estimate of a frame's noise.
	binsPerCell = 8
	// leastAveraged is how many values of the residual give a bin's noise, over frames and neighbouring bins.
	leastAveraged = 64
	// cushion, times a cell's noise in its quieter frames, is added to its noise in each. It keeps the
	// weights of steady noise nearly equal, while a loud moment still counts for little.
	cushion = 2.5
)

// A take's noise may vary over time. These say down to which share of its mean a frame's is believed.
const (
	steady = 1
	// doubting suits a take from which the probe has not been taken out: a silent frame there just lacks the probe.
	doubting = 0.1
	trusting = 1e-6
)

// weigh sets the weights from a residual.
func (v *view) weigh(residual [][]complex64, deepestQuiet float32) {
	moments := v.moments(residual, deepestQuiet)
	// Each bin is scaled so that its weighted power is 1 on average.
	sums, powers := make([]float32, v.Bins()), make([]float32, v.Bins())
	for m, row := range v.weights {
		for c, weight := range moments[m] {
			cell := row[c*binsPerCell:][:binsPerCell]
			for k := range cell {
				cell[k] = weight
			}
		}
		row[len(row)-1] = row[len(row)-2]
		c64.AbsSq(powers, residual[m])
		f32.MulAdd(sums, row, powers)
	}
	frames := f32.Sum(v.filled)
	reach := max(1, int(leastAveraged/frames/2))
	scales := powers
	for k := range scales {
		around := near(sums, k, reach)
		scales[k] = frames * float32(len(around)) / (f32.Sum(around) + tiny)
	}
	for _, row := range v.weights {
		f32.Mul(row, row, scales)
	}
}

// moments gives each frame of each cell a weight of at most 1, by how quiet it is.
func (v *view) moments(residual [][]complex64, deepestQuiet float32) [][]float32 {
	cells := v.frame / 2 / binsPerCell
	levels := table(v.memory.Floats, len(residual), cells)
	if deepestQuiet == steady {
		for _, row := range levels {
			for c := range row {
				row[c] = 1
			}
		}
		return levels
	}
	// A cell is judged together with half of each neighbour.
	powers, ones := make([]float32, v.Bins()+binsPerCell), slices.Repeat([]float32{1}, 2*binsPerCell)
	least, floor, inverse := make([]float32, cells), make([]float32, cells), make([]float32, cells)
	for m, row := range levels {
		c64.AbsSq(powers[binsPerCell/2:], residual[m])
		f32.ConvolveDecimate(row, powers, ones, binsPerCell, 0)
		f32.Affine(row, row, 1/v.filled[m], tiny)
		f32.AddScaled(least, deepestQuiet/float32(len(levels)), row)
	}
	// The harmonic mean follows the quieter frames.
	for _, row := range levels {
		f32.Add(row, row, least)
		f32.Reciprocal(inverse, row)
		f32.AddScaled(floor, 1/(cushion*float32(len(levels))), inverse)
	}
	f32.Reciprocal(floor, floor)
	for _, row := range levels {
		f32.Add(row, row, floor)
		f32.Div(row, floor, row)
	}
	return levels
}
