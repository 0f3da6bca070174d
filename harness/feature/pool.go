package feature

import (
	"math"

	"github.com/tphakala/simd/f32"

	"earmark/harness/setting"
)

// statistics lists what each pooling gives, in its order.
var statistics = map[string][]string{
	"mean":    {"mean"},
	"mean-sd": {"mean", "sd"},
	"stats":   {"mean", "sd", "skewness", "kurtosis", "q1", "median", "q3"},
}

// Pooled applies s.Pool: it returns m itself, or the mean of each column, then the next statistic of each, and so
// on. Moments divide by the number of frames, and the kurtosis is 0 for a normal distribution, as in SciPy.
// A matrix without frames stays without, and joined sets have been pooled one by one.
func (s Settings) Pooled(m Matrix) Matrix {
	count := len(statistics[s.Pool])
	if count == 0 || count == 1 && m.Frames == 1 || s.Join != nil {
		return m
	}
	if m.Frames == 0 {
		return Matrix{Width: count * m.Width}
	}
	pooled := NewMatrix(1, count*m.Width)
	pooled.Notes = m.Notes
	for j := range m.Width {
		pooled.Data[j] = average(m.Column(j))
	}
	if count == 1 {
		return pooled
	}
	centred, work := make([]float32, m.Frames), make([]float32, m.Frames)
	for j := range m.Width {
		at := func(statistic int) *float32 { return &pooled.Data[statistic*m.Width+j] }
		*at(1) = centre(centred, m.Column(j))
		if s.Pool == "stats" {
			*at(2), *at(3) = skewnessAndKurtosis(centred, *at(1), work)
			copy(work, m.Column(j))
			*at(4), *at(5), *at(6) = quartiles(work)
		}
	}
	return pooled
}

// skewnessAndKurtosis are 0 for values that never vary. It overwrites them.
func skewnessAndKurtosis(centred []float32, sd float32, work []float32) (skewness, kurtosis float32) {
	if sd == 0 {
		return 0, 0
	}
	f32.Scale(centred, centred, 1/sd)
	f32.Mul(work, centred, centred)
	f32.Mul(centred, centred, work)
	f32.Mul(work, work, work)
	return average(centred), average(work) - 3
}

// quartiles interpolates between neighbouring ranks, as NumPy does. It reorders the values.
func quartiles(values []float32) (lower, median, upper float32) {
	quartile := func(quarters, from, to int) float32 {
		rank, share := quarters*(len(values)-1)/4, float32(quarters*(len(values)-1)%4)/4
		putInPlace(values[from:to], rank-from)
		if share == 0 {
			return values[rank]
		}
		return values[rank] + share*(f32.Min(values[rank+1:])-values[rank])
	}
	middle := (len(values) - 1) / 2
	median = quartile(2, 0, len(values))
	return quartile(1, 0, middle+1), median, quartile(3, middle, len(values))
}

// putInPlace moves the value of a rank to where sorting would put it, with no larger one before it and
// no smaller one after. That is Hoare's selection, and many times faster than sorting.
func putInPlace(values []float32, rank int) {
	for len(values) > 1 {
		pivot := values[len(values)/2]
		below := moveToFront(values, pivot)
		if below == 0 { // the pivot is the least, and may have many equals
			if below = max(moveToFront(values, math.Nextafter32(pivot, math.MaxFloat32)), 1); rank < below {
				return
			}
		}
		if rank < below {
			values = values[:below]
		} else {
			values, rank = values[below:], rank-below
		}
	}
}

// moveToFront moves and counts the values below a limit. It always swaps, which spares the processor a guess.
func moveToFront(values []float32, limit float32) (count int) {
	for i, value := range values {
		values[i], values[count] = values[count], value
		step := 0
		if value < limit {
			step = 1
		}
		count += step
	}
	return count
}

// checkPool refuses to pool what normalising has made the same for every take.
func (s *Settings) checkPool() error {
	f, ours := s.Preset.Value.(interface{ normalised() string })
	if ours && f.normalised() != "none" && (s.Pool == "mean" || s.Pool == f.normalised()) {
		return setting.Errorf("pool", "after normalise: %s, every take has the same %s; leave out one of the two",
			f.normalised(), s.Pool)
	}
	return nil
}
