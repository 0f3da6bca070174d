package audio

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// longestSum is how many samples a float32 sum can take.
const longestSum = 1 << 12

// Level returns the root mean square of the samples, and 0 for none.
func Level(samples []float32) float64 {
	var energy float64
	for stretch := range slices.Chunk(samples, longestSum) {
		energy += float64(f32.SumOfSquares(stretch))
	}
	return math.Sqrt(energy / float64(max(1, len(samples))))
}

// SetLevel scales samples in place to that root mean square. Silence stays silent.
func SetLevel(samples []float32, level float64) {
	if now := Level(samples); now > 0 {
		f32.Scale(samples, samples, float32(level/now))
	}
}

// RemoveOffset subtracts the samples' mean from them, in place. Zeros at either end are padding, not
// recorded sound: they stay zeros, and do not count for the mean. A mean that lies 70 dB under the
// level of the sound is left, as it is lost in the noise.
func RemoveOffset(samples []float32) { subtract(samples, offsetOf(samples)) }

func subtract(samples []float32, offset float32) {
	if offset != 0 {
		samples = unpadded(samples)
		f32.AddScalar(samples, samples, -offset)
	}
}

func offsetOf(samples []float32) float32 {
	var meter offsetMeter
	meter.add(samples)
	return meter.offset()
}

// offsetMeter measures the offset of samples that may come in blocks. Their sizes make no difference to it.
type offsetMeter struct {
	first, end, seen int // the samples from first to end are not padding
	opening          float32
	varies           bool // some of those differ from the opening one
	sum, energy      float64
	pending          []float32 // the last stretch, which the sums still lack
}

func (m *offsetMeter) add(block []float32) {
	start, recorded := m.seen+leadingZeros(block), unpadded(block)
	m.seen += len(block)
	if len(recorded) == 0 {
		return
	}
	if m.end == 0 {
		m.first, m.end, m.opening = start, start, recorded[0]
	}
	for m.end < start { // those zeros were no padding after all
		m.extend(make([]float32, min(start-m.end, longestSum)))
	}
	m.extend(recorded)
}

func (m *offsetMeter) extend(samples []float32) {
	m.end += len(samples)
	m.varies = m.varies || samples[0] != m.opening || !IsConstant(samples)
	if m.pending != nil {
		m.pending = append(m.pending, samples...)
		samples = m.pending
	}
	for ; len(samples) > longestSum; samples = samples[longestSum:] {
		m.sum += float64(f32.Sum(samples[:longestSum]))
		m.energy += float64(f32.SumOfSquares(samples[:longestSum]))
	}
	m.pending = append(m.pending[:0], samples...)
}

func (m *offsetMeter) offset() float32 {
	if !m.varies {
		return m.opening // a rounded mean would leave a trace
	}
	const negligible = 1e-7 // of the power
	count := float64(m.end - m.first)
	mean, energy := (m.sum+float64(f32.Sum(m.pending)))/count, m.energy+float64(f32.SumOfSquares(m.pending))
	if mean*mean < negligible*energy/count {
		return 0
	}
	return float32(mean)
}

func unpadded(samples []float32) []float32 {
	samples = samples[leadingZeros(samples):]
	for len(samples) > 0 && samples[len(samples)-1] == 0 {
		samples = samples[:len(samples)-1]
	}
	return samples
}

// IsConstant reports whether no two samples differ, as in digital silence.
func IsConstant(samples []float32) bool {
	return !slices.ContainsFunc(samples, func(sample float32) bool { return sample != samples[0] })
}
