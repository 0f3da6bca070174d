package feature

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/slice"
)

// axis is what one file shows along one direction of its matrix.
type axis struct {
	means    []float64 // at each place
	steps    []float64 // the mean squared step from each place to the next
	padding  int       // how many places at the end repeat the one before
	variance float64   // of the whole matrix
}

// axesOf needs at least two frames and two values.
func axesOf(m Matrix) (time, values axis) {
	return alongColumns(fromRows(m.Width, m.Frames, m.Data)), alongColumns(m)
}

func alongColumns(m Matrix) axis {
	var a axis
	column, before := make([]float64, m.Frames), make([]float64, m.Frames)
	for i := range m.Width {
		for frame, x := range m.Column(i) {
			column[frame] = float64(x)
		}
		mean, variance := stat.PopMeanVariance(column, nil)
		a.means = append(a.means, mean)
		a.variance += variance / float64(m.Width)
		if i > 0 {
			step := floats.Distance(column, before, 2)
			a.steps = append(a.steps, step*step/float64(m.Frames))
			a.padding++
			if step > 0 {
				a.padding = 0
			}
		}
		column, before = before, column
	}
	a.variance += stat.PopVariance(a.means, nil)
	return a
}

// looksRight reports whether the files' axes are what they are taken for: the signs clearly
// say so, or hardly any says otherwise.
func looksRight(time, values []axis) bool {
	const clear, negligible = 1, 0.25
	signs := signsOfValues(values)
	floats.Sub(signs, signsOfValues(time))
	var against float64
	for _, sign := range signs {
		against += max(0, -sign)
	}
	return floats.Sum(signs) > clear || against < negligible
}

// signsOfValues measures in several ways how much an axis looks like a frame's values, and not like time.
// No one sign is enough: a spectrum is smoother than the attack of a key, and padded takes all end alike.
// The signs are on the scale of a natural logarithm.
func signsOfValues(files []axis) []float64 {
	const centredSign, paddedSign = 3, -8
	mean := func(of func(axis) float64) float64 { return stat.Mean(slice.Map(files, of), nil) }
	variance := mean(func(a axis) float64 { return a.variance }) + math.SmallestNonzeroFloat32
	logSteps := func(a axis) []float64 {
		return slice.Map(a.steps, func(step float64) float64 { return math.Log(step + variance/100) })
	}
	signs := []float64{
		// Neighbouring frames are more alike than neighbouring values.
		math.Log(mean(func(a axis) float64 { return stat.Mean(a.steps, nil) }) + variance/1e4),
		// A value means the same in every take, but events come at other times in each.
		agreement(slice.Map(files, func(a axis) []float64 { return a.means }), variance/1e4),
		agreement(slice.Map(files, logSteps), 1e-3),
	}
	var centred, padded float64
	if mean(func(a axis) float64 { return stat.PopVariance(a.means, nil) }) < variance/1e6 {
		centred = centredSign // each value's mean over time was removed
	}
	paddings := slice.Map(files, func(a axis) int { return a.padding })
	if 8*(slices.Max(paddings)-slices.Min(paddings)) >= len(files[0].means) {
		padded = paddedSign // takes of several lengths were filled up to one
	}
	return append(signs, centred, padded)
}

// agreement compares the variance of the shape that curves share with that of the rest, as a logarithm.
// Variances under the floor count as none.
func agreement(curves [][]float64, floor float64) float64 {
	const byChance = 0.1 // about the ratio that unrelated curves have
	shared, total := make([]float64, len(curves[0])), 0.0
	for _, curve := range curves {
		floats.AddScaled(shared, 1/float64(len(curves)), curve)
		total += stat.PopVariance(curve, nil) / float64(len(curves))
	}
	common := stat.PopVariance(shared, nil)
	return math.Log(byChance + (common+floor)/(total-common+floor))
}
