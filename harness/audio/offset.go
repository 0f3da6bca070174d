package audio

import (
	"slices"

	"github.com/tphakala/simd/f32"
)

// RemoveOffset subtracts the samples' mean from them, in place. Zeros at either end are padding, not
// recorded sound: they stay zeros, and do not count for the mean.
func RemoveOffset(samples []float32) {
	const stretch = 1 << 12 // short enough for a float32 sum
	samples = samples[leadingZeros(samples):]
	for len(samples) > 0 && samples[len(samples)-1] == 0 {
		samples = samples[:len(samples)-1]
	}
	if len(samples) == 0 {
		return
	}
	if IsConstant(samples) {
		clear(samples) // a rounded mean would leave a trace
		return
	}
	var sum float64
	for part := range slices.Chunk(samples, stretch) {
		sum += float64(f32.Sum(part))
	}
	f32.AddScalar(samples, samples, float32(-sum/float64(len(samples))))
}

// IsConstant reports whether no two samples differ, as in digital silence.
func IsConstant(samples []float32) bool {
	return !slices.ContainsFunc(samples, func(sample float32) bool { return sample != samples[0] })
}
