package response

import (
	"math"

	"earmark/harness/internal/kernel"
)

const (
	// Unknown is the variance, in dB², of a band that the noise hides or the probe leaves empty.
	Unknown = 1e4
	// decibels turns a small relative change of power into dB.
	decibels = 10 / math.Ln10
)

// Response is an estimated transfer function. Neither the delay nor the level shows in what it gives.
type Response struct {
	From, To int     // the samples of the take between which the probe was heard
	SNR      float64 // in dB, of the probe within the gate against the noise, over those samples
	Drift    float64 // the share by which the player's clock is faster than the recorder's

	gate, taps int
	spectrum   []complex64
	variance   []float64 // of each bin's error
	emitted    []float32 // the probe's power in each bin
}

// Bands returns the mean power gain under each filter, and its variance. The gains are in dB against
// the gain of the probe as a whole, as far as the filters cover it.
func (r *Response) Bands(filters []kernel.Filter) (gains, variances []float32) {
	bands := make([]band, len(filters))
	var emitted, received, doubt float64
	for i, filter := range filters {
		bands[i] = r.band(filter)
		emitted += bands[i].emitted
		received += bands[i].emitted * bands[i].gain
		doubt += square(bands[i].emitted * bands[i].floor)
	}
	level := max(received, math.Sqrt(doubt)) / emitted
	for _, b := range bands {
		gain, variance := min(b.floor, level), Unknown
		if b.gain > b.floor {
			// Near its floor, a gain may truly be far lower: there the logarithm has no bound.
			gain = b.gain
			relative := (gain*b.slope + square(b.floor)) / square(gain)
			variance = min(Unknown, square(decibels)*relative/square(1-square(b.floor/gain)))
		}
		gains, variances = append(gains, float32(10*math.Log10(gain/level))), append(variances, float32(variance))
	}
	return gains, variances
}

// band is a mean power gain, less what noise adds to it. Its variance is gain*slope + floor².
type band struct{ gain, slope, floor, emitted float64 }

func (r *Response) band(filter kernel.Filter) band {
	var emitted, width float64
	for i, weight := range filter.Weights {
		emitted += float64(weight) * (float64(r.emitted[filter.First+i]) + tiny)
		width += float64(weight)
	}
	var total, squares, measured, noise, cross, noiseSquares float64
	for i, weight := range filter.Weights {
		k := filter.First + i
		// Bins with less than half the probe's mean power count for less, as between a tune's harmonics.
		w := float64(weight) * min(1, 2*(float64(r.emitted[k])+tiny)*width/emitted)
		total += w
		squares += w * w
		measured += w * power(r.spectrum[k])
		noise += w * r.variance[k]
		cross += w * w * power(r.spectrum[k]) * r.variance[k]
		noiseSquares += square(w * r.variance[k])
	}
	// The gate ties together the errors of so many neighbouring bins, though of no more than the band has.
	tied := 1 / math.Hypot(float64(r.taps)/float64(r.frame()), squares/square(total))
	return band{
		gain:    (measured - noise) / total,
		slope:   2 * tied * cross / (measured + tiny) / total,
		floor:   math.Sqrt(tied*noiseSquares) / total,
		emitted: emitted,
	}
}

func (r *Response) frame() int { return 2 * (len(r.spectrum) - 1) }
