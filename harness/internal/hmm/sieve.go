package hmm

import (
	"math"

	"earmark/harness/feature"
	"earmark/harness/internal/gmm"
	"earmark/harness/internal/kernel"
)

// sieveFrom is the least number of Gaussians for which a sieve pays.
const sieveFrom = 2048

// Margins of the sieve, as powers of 2 below a frame's best Gaussian.
var (
	// A state that is lower by two of the rarest transitions is never on the best path,
	// and 24 bits below that, a Gaussian is lost in float32's rounding.
	exactMargin = float32(24 - 2*math.Log2(leastTransition))
	// A sample needs only each frame's best state, and its own error is far greater than this one.
	sampleMargin = float32(6)
)

// WithSieve returns the same model, prepared for a faster [Search] in about twice the memory.
func (m Model) WithSieve() Model {
	if m.Gaussians() >= sieveFrom && kernel.Sifts(m.States[0].Width) {
		m.sieve = gmm.NewSieve(m.States)
	}
	return m
}

// sift is [Model.Emissions] for the states within the margin of a frame's best.
func (m Model) sift(take feature.Matrix, first, end int, margin float32) feature.Matrix {
	if m.sieve == nil {
		return m.Emissions(take, first, end)
	}
	return m.sieve.Score(take, first, end, margin)
}
