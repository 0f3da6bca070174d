package kernel

import "math"

// Manhattan returns the sum of the absolute differences between a and the start of b.
func Manhattan(a, b []float32) (sum float32) {
	b = b[:len(a)]
	if active != portable && len(a) > 0 {
		manhattanSIMD(&sum, &a[0], &b[0], len(a))
		return sum
	}
	var wide float64
	for i, value := range a {
		wide += math.Abs(float64(value - b[i]))
	}
	return float32(wide)
}
