// Package gmm scores and estimates mixtures of diagonal Gaussians.
//
// One EM step is: [Expectation.Score] the frames of a [Shortlist], add them to an
// [Accumulator], and apply an update rule, [Accumulator.ML] or [Accumulator.MAP].
package gmm

import (
	"cmp"
	"math"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
)

// Mixture is a model under training. Methods leave it unchanged.
type Mixture struct {
	Width            int
	Counts           []float32 // the frames that each Gaussian explains, which give its weight
	Means, Variances []float32 // Width values for each Gaussian
}

// leastCount keeps every weight positive.
const leastCount = 1e-6

// Len returns the number of Gaussians.
func (m Mixture) Len() int { return len(m.Counts) }

func (m Mixture) row(values []float32, g int) []float32 { return values[g*m.Width:][:m.Width] }

// Pack returns the form in which the mixture is scored and stored.
func (m Mixture) Pack() kernel.Gaussians {
	total := 0.0
	for _, count := range m.Counts {
		total += float64(count)
	}
	packed := kernel.Gaussians{Width: m.Width, Values: make([]float32, 0, m.Len()*(2*m.Width+1))}
	for g, count := range m.Counts {
		packed.Append(float64(count)/total, m.row(m.Means, g), m.row(m.Variances, g))
	}
	return packed
}

// Bounds on every variance, beyond which float32 would overflow.
const leastVariance, greatestVariance = 1e-30, 1e30

// Fit returns the one Gaussian that best fits all frames of the takes.
func Fit(takes []feature.Matrix) Mixture {
	width := takes[0].Width
	m := Mixture{width, []float32{0}, make([]float32, width), make([]float32, width)}
	for i := range width {
		origin := float64(takes[0].At(0, i))
		var count, sum, squares float64
		for _, take := range takes {
			count += float64(take.Frames)
			for _, x := range take.Column(i) {
				d := float64(x) - origin
				sum, squares = sum+d, squares+d*d
			}
		}
		mean, variance := origin+sum/count, squares/count-(sum/count)*(sum/count)
		// A value that never varies, as far as float32 can tell, has no scale of its own.
		if resolution := 1e-10 * mean * mean; variance <= max(resolution, leastVariance) {
			variance = max(resolution, 1e-6)
		}
		m.Counts[0] = float32(count)
		m.Means[i], m.Variances[i] = float32(mean), float32(min(variance, greatestVariance))
	}
	return m
}

// Floor returns a share of the first Gaussian's variances, as a floor for [Accumulator.ML].
func (m Mixture) Floor(share float64) []float32 {
	floor := make([]float32, m.Width)
	for i := range floor {
		floor[i] = max(float32(share)*m.Variances[i], leastVariance)
	}
	return floor
}

// Heirs maps each Gaussian of a mixture to those that replace it after [Mixture.Resize]: from
// First up to End. One that was dropped maps to a neighbour.
type Heirs []struct{ First, End int32 }

// Resize drops the Gaussians that explain fewer than leastFrames, though never the
// heaviest. Then, while there are fewer than size, it splits the heaviest of those that
// have frames enough for two, moving the means shift standard deviations either way.
// None is split twice.
func (m Mixture) Resize(size int, leastFrames, shift float64) (Mixture, Heirs) {
	room := 2 * len(m.Means)
	grown := Mixture{m.Width, nil, make([]float32, 0, room), make([]float32, 0, room)}
	heirs := make(Heirs, m.Len())
	for g, pieces := range m.pieces(size, float32(leastFrames)) {
		first := int32(grown.Len())
		if pieces == 0 {
			first = max(first-1, 0)
		}
		heirs[g].First, heirs[g].End = first, first+int32(max(pieces, 1))
		for _, offset := range [][]float64{{}, {0}, {shift, -shift}}[pieces] {
			for i, variance := range m.row(m.Variances, g) {
				grown.Means = append(grown.Means, m.Means[g*m.Width+i]+float32(offset*math.Sqrt(float64(variance))))
			}
			grown.Counts = append(grown.Counts, m.Counts[g]/float32(pieces))
			grown.Variances = append(grown.Variances, m.row(m.Variances, g)...)
		}
	}
	return grown, heirs
}

// pieces returns how many Gaussians each one becomes: 0, 1 or 2.
func (m Mixture) pieces(size int, leastFrames float32) []int {
	pieces, kept := make([]int, m.Len()), []int{}
	leastKept := min(leastFrames, slices.Max(m.Counts))
	for g, count := range m.Counts {
		if count >= leastKept {
			pieces[g], kept = 1, append(kept, g)
		}
	}
	slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(m.Counts[b], m.Counts[a]) })
	for rank, g := range kept {
		if len(kept)+rank < size && m.Counts[g] >= 2*leastFrames {
			pieces[g] = 2
		}
	}
	return pieces
}
