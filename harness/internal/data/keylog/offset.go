package keylog

import (
	"math"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/press"
)

const (
	jitter = 0.04 // seconds by which a press may be heard before or after its time, once the clocks agree
	nearby = 0.5  // seconds within which a clock that was started with the sound stays
)

// Offset returns how many seconds later the sound has the presses than the log, and how many
// logged keys then meet a heard press. Unless that is most of them, the offset is only a guess.
func Offset(logged []dataset.Key, heard []press.Stroke) (seconds float64, found int) {
	for _, reach := range []float64{nearby, math.Inf(1)} {
		offset := commonestLag(slice.Sample(logged, 200), heard, reach)
		// Evenly spaced presses fit at many distant offsets, so one of those has to be far better.
		if count := meeting(logged, heard, offset); count > found+found/2 {
			seconds, found = offset, count
		}
		if 3*found >= 2*len(logged) {
			break
		}
	}
	return seconds, found
}

// commonestLag is the middle of the densest cluster of the times from a logged press to a heard one.
func commonestLag(logged []dataset.Key, heard []press.Stroke, reach float64) (lag float64) {
	var lags []float64
	for _, key := range logged {
		for _, stroke := range heard {
			if math.Abs(stroke.Press-key.Down) <= reach {
				lags = append(lags, stroke.Press-key.Down)
			}
		}
	}
	slices.Sort(lags)
	best, from, to := 0.0, 0, 0
	for _, middle := range lags {
		for lags[from] < middle-jitter {
			from++
		}
		for to < len(lags) && lags[to] <= middle+jitter {
			to++
		}
		density := 0.0
		for i := from; i < to && float64(to-from) > best; i++ {
			density += 1 - math.Abs(lags[i]-middle)/(2*jitter)
		}
		if density > best {
			best, lag = density, slice.Median(lags[from:to])
		}
	}
	return lag
}

func meeting(logged []dataset.Key, heard []press.Stroke, offset float64) (count int) {
	for _, key := range logged {
		for len(heard) > 0 && heard[0].Press < key.Down+offset-jitter {
			heard = heard[1:]
		}
		if len(heard) > 0 && heard[0].Press <= key.Down+offset+jitter {
			count, heard = count+1, heard[1:]
		}
	}
	return count
}
