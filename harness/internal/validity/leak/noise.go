package leak

import (
	"math"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/mat"
)

const (
	noiseStretch = 256 // samples around a sketch's peak, in which its noise is measured
	filterTaps   = 32
)

// sharesNoise reports whether the second take holds even the noise of the first. Two recordings of one sound
// each have noise of their own, however alike they are. The first take's noise is at most what is left of it
// once another take, or its own past, is filtered to match it. A copy leaves far less, with no filter.
func (j *judge) sharesNoise(at alignment, thirds []int) bool {
	const farLess = 4 // 6 dB
	own := j.prints[at.a].Sketch
	a := widen(make([]float32, len(own.Samples)), own)
	first := max(own.Peak-noiseStretch/2, filterTaps-min(at.lag, 0))
	end := min(first+noiseStretch, len(a)-filterTaps, len(j.prints[at.b].Sketch.Samples)-at.lag-filterTaps)
	if end-first < 2*filterTaps {
		return false
	}
	stretch := a[first:end]
	copied := widen(j.b, j.prints[at.b].Sketch)[first+at.lag : end+at.lag]
	limit := farLess * residual(copied, stretch)
	if unexplained(stretch, a, first-filterTaps) < limit {
		return false
	}
	for _, third := range thirds {
		other := j.prints[third].Sketch
		lag := j.bestLag(own, other)
		if unexplained(stretch, widen(j.b, other), first+lag) < limit {
			return false
		}
	}
	return true
}

// unexplained returns the share of a stretch's energy that no short filter makes from the source around
// source[first:], by least squares. The source has zeros beyond both ends.
func unexplained(stretch, source []float32, first int) float64 {
	delayed, wanted := mat.NewDense(filterTaps, len(stretch), nil), mat.NewVecDense(len(stretch), nil)
	for i, sample := range stretch {
		wanted.SetVec(i, float64(sample))
		for tap := range filterTaps {
			if at := first + i + tap - filterTaps/2; at >= 0 && at < len(source) {
				delayed.Set(tap, i, float64(source[at]))
			}
		}
	}
	var products mat.SymDense
	var factors mat.Cholesky
	var correlations, filter, left mat.VecDense
	products.SymOuterK(1, delayed)
	correlations.MulVec(delayed, wanted)
	if !factors.Factorize(&products) || factors.SolveVecTo(&filter, &correlations) != nil { // a silent source
		return 1
	}
	left.MulVec(delayed.T(), &filter)
	left.SubVec(wanted, &left)
	return math.Pow(left.Norm(2), 2) / float64(f32.SumOfSquares(stretch))
}
