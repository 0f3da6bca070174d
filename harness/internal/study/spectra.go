package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/slice"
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

// occupied says of each frequency whether most sessions have sound there. An empty band holds only the
// rounding of 16-bit samples, what leaks in from the other bands, or even noise beyond the sound's upper edge.
func (s *Sounds) occupied() []bool {
	const rounding, leakage, quietest = 1e-9, 1e-6, 1e-3
	typical := make([]float64, len(s.Hz))
	for bin := range typical {
		typical[bin] = slice.Median(slice.Map(s.Spectra, func(s Spectrum) float64 { return s.Density[bin] }))
	}
	mean := stat.Mean(typical, nil)
	empty := min(max(rounding/s.Hz[len(s.Hz)-1], leakage*mean), quietest*mean)
	occupied := slice.Map(typical, func(density float64) bool { return density >= empty })
	clear(occupied[upperEdge(typical):])
	return occupied
}

// upperEdge returns the bin at which a spectrum has reached a floor that lasts to its end: by a steep fall,
// or by fading to a long, flat stretch far below the rest. Without such a floor, that is its length.
func upperEdge(density []float64) int {
	const ripple, leastFall = 4, 316 // 6 and 25 dB
	const flat, leastDepth = 1.4, 32 // 1.5 and 15 dB
	n := len(density)
	floor := stat.Mean(density[n-max(n/20, 1):], nil)
	endAbove := func(level float64) int {
		end := n
		for end > 0 && density[end-1] <= level {
			end--
		}
		return end
	}
	if edge := endAbove(ripple * floor); edge > 0 && stat.Mean(density[edge*3/4:edge], nil) >= leastFall*floor {
		return edge
	}
	if edge := endAbove(flat * floor); n-edge > max(n/10, 8) && stat.Mean(density, nil) > leastDepth*floor {
		return edge
	}
	return n
}

// Band returns the range of indices into Hz outside which the takes have no sound.
func (s *Sounds) Band() (first, end int) {
	occupied := s.occupied()
	end = len(occupied)
	for end > 2 && !occupied[end-1] {
		end--
	}
	return max(min(slices.Index(occupied, true), end-2), 0), end
}

// Separation returns, for each of at most so many bands within [Sounds.Band], the variance of the users'
// mean levels over the pooled variance within a user. It is NaN for an empty band, without two users, or
// without a user of two sessions.
func (s *Sounds) Separation(bands int) (centres, ratios []float64) {
	first, end := s.Band()
	occupied := s.occupied()
	var shapes [][][]float64 // by user, session and band
	for _, user := range s.ByUser() {
		var sessions [][]float64
		for _, session := range user {
			if floats.Max(session.Density) > 0 {
				sessions = append(sessions, shape(session.Density[first:end], occupied[first:end], bands))
			}
		}
		if sessions != nil {
			shapes = append(shapes, sessions)
		}
	}
	centres = Banded(s.Hz[first:end], bands)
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

// shape is a spectrum's bands in decibels, less their mean. One that is not wholly occupied is NaN.
func shape(density []float64, occupied []bool, bands int) []float64 {
	floor := floats.Max(density) * 1e-15 // silence has no logarithm
	density = slices.Clone(density)
	for bin := range density {
		if !occupied[bin] {
			density[bin] = math.NaN()
		}
	}
	decibels := func(level float64) float64 { return 10 * math.Log10(max(level, floor)) }
	levels := slice.Map(Banded(density, bands), decibels)
	floats.AddConst(-stat.Mean(slices.DeleteFunc(slices.Clone(levels), math.IsNaN), nil), levels)
	return levels
}
