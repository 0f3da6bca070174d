package press

import (
	"math"

	"earmark/harness/internal/base/slice"
)

// bell is a Student-t distribution with 5 degrees of freedom.
type bell struct{ centre, spread, top float64 }

func newBell(centre, spread float64) bell { return bell{centre, spread, math.Log(0.38 / spread)} }

// of returns the logarithm of the density.
func (b bell) of(x float64) float64 {
	z := (x - b.centre) / b.spread
	return b.top - 3*roughLog(1+z*z/5)
}

// ofTime is the same for each second, where the bell is that of the logarithms of times.
func (b bell) ofTime(seconds float64) float64 {
	log := roughLog(seconds)
	return b.of(log) - log
}

// given moves the bell towards some values. Few values move its centre readily, but not its spread.
func (b bell) given(values []float64) bell {
	const centreWeight, spreadWeight = 0.5, 4 // as numbers of values
	if len(values) == 0 {
		return b
	}
	n := float64(len(values))
	centre := (n*slice.Median(values) + centreWeight*b.centre) / (n + centreWeight)
	deviations := spreadWeight * b.spread
	for _, x := range values {
		deviations += 1.1 * min(math.Abs(x-centre), 3*b.spread)
	}
	return newBell(centre, deviations/(n+spreadWeight))
}

// ofDistance is the logarithm of a Student-t density of many values, less a constant, at a squared distance.
func ofDistance(square float64, values int) float64 {
	const freedom = 8
	return -float64(freedom+values) / 2 * roughLog(1+square/freedom)
}

// roughLog is within 0.001 of the logarithm of a positive number. The search spends most of its time on these.
func roughLog(x float64) float64 {
	const mantissa, bias = 52, 1023
	bits := math.Float64bits(x)
	f := float64(int64(bits&(1<<mantissa-1))) / (1 << mantissa) // x is 1 + f times a power of two
	return math.Ln2*(float64(int64(bits>>mantissa)-bias)+f) + f*(1-f)*(0.2930-0.1086*f)
}
