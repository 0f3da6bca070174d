package feature

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
)

// fillDeltas writes to the columns after the statics, which hold zeros.
func (f *finisher) fillDeltas(m Matrix) {
	// Neighbours lie step values apart, within runs that do not touch each other.
	block := f.statics() * m.Frames
	run, step := m.Frames, 1
	if f.DeltaAxis == "coefficients" || f.oneVector() {
		run, step = block, m.Frames
	}
	buffer := memory.Borrow(2 * (run + f.DeltaWindow*step))
	defer buffer.Return()
	for at := 0; at < f.Deltas*block; at += run {
		addSlopes(m.Data[at+block:][:run], m.Data[at:][:run], step, f.DeltaWindow, buffer.Values)
	}
}

// addSlopes adds the slopes of least-squares lines through reach neighbours on either
// side. Beyond either end, the end is repeated.
func addSlopes(dst, values []float32, step, reach int, work []float32) {
	difference, padded, margin := work[:len(values)], work[len(values):], reach*step
	copy(padded[margin:], values)
	for at := 0; at < margin; at += step {
		copy(padded[at:], values[:step])
		copy(padded[margin+len(values)+at:], values[len(values)-step:])
	}
	squares := reach * (reach + 1) * (2*reach + 1) / 3
	for k := 1; k <= reach; k++ {
		f32.Sub(difference, padded[margin+k*step:], padded[margin-k*step:])
		f32.AddScaled(dst, float32(k)/float32(squares), difference)
	}
}

// keepLoud returns the frames that have at least some energy.
func keepLoud(m Matrix, energies []float32, least float32) Matrix {
	var loud []int
	for frame, energy := range energies {
		if energy >= least {
			loud = append(loud, frame)
		}
	}
	kept := NewMatrix(len(loud), m.Width)
	for j := range m.Width {
		from, to := m.Column(j), kept.Column(j)
		for i, frame := range loud {
			to[i] = from[frame]
		}
	}
	return kept
}

// normalise leaves zeros in a column that never varies.
func normalise(m Matrix, scale bool) {
	for j := range m.Width {
		column := m.Column(j)
		if sd := centre(column, column); scale && sd > 0 {
			f32.Scale(column, column, 1/sd)
		}
	}
}

// centre writes the values less their mean, and returns their standard deviation.
func centre(dst, values []float32) float32 {
	if len(values) == 0 {
		return 0
	}
	// Starting from one of the values makes a constant come out as exact zeros.
	f32.AddScalar(dst, values, -values[0])
	f32.AddScalar(dst, dst, -average(dst))
	return float32(math.Sqrt(sumInParts(dst, f32.SumOfSquares) / float64(len(dst))))
}

func average(values []float32) float32 {
	return float32(sumInParts(values, f32.Sum) / float64(len(values)))
}

// sumInParts keeps a float32 sum accurate over any number of values.
func sumInParts(values []float32, sum func([]float32) float32) (total float64) {
	for part := range slices.Chunk(values, 1024) {
		total += float64(sum(part))
	}
	return total
}
