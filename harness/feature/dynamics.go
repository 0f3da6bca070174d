package feature

import (
	"math"
	"slices"
	"strings"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
)

// Dynamics are the last stages of a preset, which work along the frames.
type Dynamics struct {
	Deltas      int     `key:"deltas" min:"0" max:"3" help:"How many orders of deltas to append: 1 for deltas, 2 for delta-deltas too."`
	DeltaWindow int     `key:"delta_window" default:"2" min:"1" max:"50" help:"A delta is the slope of a line through this many neighbours on either side."`
	DropQuiet   float64 `key:"drop_quiet" min:"0" max:"300" unit:"dB" help:"Drop frames whose energy is more than this far under the take's loudest. With 0, all are kept."`
	Normalise   string  `key:"normalise" default:"none" oneof:"none mean mean-sd" help:"Over each take's frames, subtract every value's mean, or also divide by its standard deviation. It erases a fixed response, such as a skull's."`
}

func (d Dynamics) normalised() string { return d.Normalise }

// withDeltas adds the names of the deltas: d_c1 for that of c1, and dd_c1 for its acceleration.
func (d Dynamics) withDeltas(statics []string) []string {
	names := slices.Clone(statics)
	for order := 1; order <= d.Deltas; order++ {
		for _, name := range statics {
			names = append(names, strings.Repeat("d", order)+"_"+name)
		}
	}
	return names
}

// complete takes a matrix that has its statics, and zeros in place of their deltas.
func (d Dynamics) complete(m Matrix, energies []float32, alongCoefficients bool) Matrix {
	d.fillDeltas(m, alongCoefficients)
	if d.DropQuiet != 0 {
		m = keepLoud(m, energies, f32.Max(energies)*fromDecibels(-d.DropQuiet))
	}
	if d.Normalise != "none" {
		normalise(m, d.Normalise == "mean-sd")
	}
	// Only samples that are millions of times beyond full scale overflow.
	if notFinite(f32.Sum(m.Data)) {
		return Matrix{Width: m.Width}
	}
	return m
}

func (d Dynamics) fillDeltas(m Matrix, alongCoefficients bool) {
	// Neighbours lie step values apart, within runs that do not touch each other.
	block := len(m.Data) / (1 + d.Deltas)
	run, step := m.Frames, 1
	if alongCoefficients {
		run, step = block, m.Frames
	}
	buffer := memory.Borrow(2 * (run + d.DeltaWindow*step))
	defer buffer.Return()
	for at := 0; at < d.Deltas*block; at += run {
		addSlopes(m.Data[at+block:][:run], m.Data[at:][:run], step, d.DeltaWindow, buffer.Values)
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
