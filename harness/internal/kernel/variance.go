package kernel

import "github.com/tphakala/simd/f32"

// Variances fills dst with the variances of consecutive blocks of samples, each of that size.
func Variances(dst, samples []float32, size int) {
	samples = samples[:len(dst)*size]
	if active != portable && len(samples) > 0 {
		perSample := 1 / float32(size)
		variancesSIMD(&dst[0], &samples[0], len(dst), size, &perSample)
		return
	}
	for i := range dst {
		dst[i] = f32.Variance(samples[i*size:][:size])
	}
}
