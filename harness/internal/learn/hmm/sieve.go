package hmm

import (
	"math"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
)

// The least numbers of Gaussians for which a sieve pays.
const sieveRoughlyFrom, sieveExactlyFrom = 128, 384

// Narrower frames lie near too many Gaussians, and the distances of wider ones are beyond the sieve's bytes.
const narrowestSifted, widestSifted = 12, 256

// WithSieve returns the same model, prepared for a faster [Search] of pools on that grid.
func (m HMM) WithSieve(grid gmm.Grid) HMM {
	if kernel.HasAssembly() && SievePays(m.Gaussians(), len(grid)) {
		m.sieve = kernel.NewSieve(m.States, grid)
	}
	return m
}

// SievePays reports whether a model of so many Gaussians is worth a sieve, three times its own size.
func SievePays(gaussians, width int) bool {
	return gaussians >= sieveRoughlyFrom && width >= narrowestSifted && width <= widestSifted
}

// ScorePool is [HMM.Score] for a pool of one take, through the sieve if there is one.
func (m HMM) ScorePool(pool *gmm.Pool) float64 {
	places := pool.Places()
	return m.Markov.Viterbi(nil, m.exactEmissions(pool, places), 0, len(places)) / float64(len(places))
}

// exactEmissions returns emissions at some places of a pool that give the same best path and score as all
// the Gaussians do. One that is 16 bits below a frame's best is lost in the rounding of the densities, unless
// its state is a weaker one that the path takes. Such a state is at most two of the rarest transitions lower.
func (m HMM) exactEmissions(pool *gmm.Pool, places []int32) feature.Matrix {
	if m.sieve == nil || m.Gaussians() < sieveExactlyFrom {
		return m.Emissions(pool.Pick(places), 0, len(places))
	}
	const rounding, spare = 16, 4
	rarest := slices.Min(slices.Concat(m.Markov...))
	return pool.Sift(m.sieve, places, float32(max(rounding, spare-2*math.Log2(rarest))))
}

// roughEmissions serves a sample, which needs only each frame's best state, and has a far greater error of its own.
// The margin takes back the half a bit by which the sieve's rounding raises a bound in each dimension.
func (m HMM) roughEmissions(pool *gmm.Pool, places []int32) feature.Matrix {
	if m.sieve == nil {
		return m.Emissions(pool.Pick(places), 0, len(places))
	}
	return pool.Sift(m.sieve, places, -float32(m.States[0].Width)/2)
}
