package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/slice"
)

// ByUser returns the spectra of each user's sessions.
func (s *Sounds) ByUser() [][]Spectrum {
	return slice.GroupBy(s.Spectra, func(spectrum Spectrum) string { return spectrum.User })
}

// MeanDensity averages some spectra.
func MeanDensity(spectra []Spectrum) []float64 {
	mean := make([]float64, len(spectra[0].Density))
	for _, spectrum := range spectra {
		floats.AddScaled(mean, 1/float64(len(spectra)), spectrum.Density)
	}
	return mean
}

// Banded averages neighbours until at most n values are left.
func Banded(values []float64, n int) []float64 {
	var bands []float64
	for band := range slices.Chunk(values, max(1, (len(values)+n-1)/n)) {
		bands = append(bands, stat.Mean(band, nil))
	}
	return bands
}

// Separation returns, for each of at most so many bands, the variance of the users' mean levels over the
// pooled variance within a user. It is NaN without two users, or without a user of two sessions.
func (s *Sounds) Separation(bands int) (centres, ratios []float64) {
	audible := slices.DeleteFunc(slices.Clone(s.Spectra), func(s Spectrum) bool { return floats.Max(s.Density) <= 0 })
	var shapes [][][]float64 // by user, session and band
	for _, user := range (&Sounds{Spectra: audible}).ByUser() {
		shapes = append(shapes, slice.Map(user, func(s Spectrum) []float64 { return shape(s.Density, bands) }))
	}
	centres = Banded(s.Hz, bands)
	for band := range centres {
		var means []float64
		var squares, freedom float64
		for _, user := range shapes {
			levels := slice.Map(user, func(session []float64) float64 { return session[band] })
			mean, variance := stat.PopMeanVariance(levels, nil)
			means = append(means, mean)
			squares += variance * float64(len(user))
			freedom += float64(len(user) - 1)
		}
		ratios = append(ratios, stat.Variance(means, nil)/(squares/freedom))
	}
	return centres, ratios
}

// shape is a spectrum's bands in decibels, less their mean.
func shape(density []float64, bands int) []float64 {
	levels := Banded(density, bands)
	floor := floats.Max(levels) * 1e-15 // an empty band has no logarithm
	for i, level := range levels {
		levels[i] = 10 * math.Log10(max(level, floor))
	}
	floats.AddConst(-stat.Mean(levels, nil), levels)
	return levels
}
