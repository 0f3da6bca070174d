package gmm

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/kernel"
)

// Accumulator holds the statistics of frames under a mixture. Each frame ends in an
// extra 1, so that the same sums count the frames.
type Accumulator struct {
	mixture Mixture
	moments kernel.Moments
}

// NewAccumulator returns empty statistics.
func NewAccumulator(m Mixture) Accumulator {
	stride := kernel.Stride(m.Width + 1)
	centres := make([]float32, m.Len()*stride)
	for g := range m.Len() {
		copy(centres[g*stride:], m.row(m.Means, g))
	}
	return Accumulator{m, kernel.Moments{Columns: m.Width + 1, Centres: centres, Sums: make([]float32, 2*len(centres))}}
}

// Add takes in the statistics of other frames under the same mixture.
func (a Accumulator) Add(other Accumulator) {
	f32.Add(a.moments.Sums, a.moments.Sums, other.moments.Sums)
}

// of returns a Gaussian's count of frames, and their sums and squares about its mean.
func (a Accumulator) of(g int) (count float32, sums, squares []float32) {
	width, stride := a.mixture.Width, kernel.Stride(a.moments.Columns)
	sums = a.moments.Sums[2*g*stride:]
	return sums[width], sums[:width], sums[stride:][:width]
}

// ML returns the mixture of greatest likelihood whose variances are at or above the
// floor. A Gaussian without frames stays where it was, with almost no weight.
func (a Accumulator) ML(floor []float32) Mixture {
	m := a.mixture
	m.Counts, m.Means, m.Variances = make([]float32, m.Len()), slices.Clone(m.Means), slices.Clone(m.Variances)
	for g := range m.Len() {
		count, sums, squares := a.of(g)
		m.Counts[g] = max(count, leastCount)
		if count < leastCount {
			continue
		}
		means, variances, perFrame := m.row(m.Means, g), m.row(m.Variances, g), 1/count
		for i, sum := range sums {
			shift := sum * perFrame
			variance := squares[i]*perFrame - shift*shift
			if variance < greatestVariance { // false for NaN too
				means[i], variances[i] = means[i]+shift, max(variance, floor[i])
			}
		}
	}
	return m
}

// MAP returns the mixture with adapted means: each old mean counts as relevance frames.
func (a Accumulator) MAP(relevance float64) Mixture {
	m := a.mixture
	m.Means = slices.Clone(m.Means)
	for g := range m.Len() {
		count, sums, _ := a.of(g)
		f32.AddScaled(m.row(m.Means, g), 1/(count+float32(relevance)), sums)
	}
	return m
}

// MAPCounts returns counts that give adapted weights. Each weight moves towards
// the Gaussian's share of the frames as far as [Accumulator.MAP] moves its mean.
func (a Accumulator) MAPCounts(relevance float64) []float32 {
	counts := make([]float32, a.mixture.Len())
	for g := range counts {
		counts[g], _, _ = a.of(g)
	}
	frames, oldFrames := f32.Sum(counts), f32.Sum(a.mixture.Counts)
	for g, count := range counts {
		step := count / (count + float32(relevance))
		counts[g] = max(step*count+(1-step)*a.mixture.Counts[g]*frames/oldFrames, leastCount)
	}
	return counts
}
