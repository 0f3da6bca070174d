package audio

import (
	"cmp"
	"slices"

	"github.com/tphakala/simd/f32"
)

// Stream is a recording that is decoded block by block, as it is too long to hold at its recorded rate.
type Stream struct {
	Rate, Length int
	// Blocks passes on the blocks that hold the first samples, in order and as often as it is called.
	// Each is lent for one call, which may overwrite it.
	Blocks func(samples int, visit func(block Recording) error) error
}

// Signal returns what [Recording.Pick], [Settings.Centre] and [Resample] would make of the whole recording.
// It decodes it once, and again only if it has to remove an offset before it resamples.
func (s *Stream) Signal(steps Settings) (Signal, error) {
	var meter offsetMeter
	signal := Signal{Rate: cmp.Or(steps.Rate, s.Rate)}
	err := s.resample(&signal, steps.Channel, meter.add)
	if err != nil || steps.Offset == "keep" {
		return signal, err
	}
	offset, at := meter.offset(), 0
	switch {
	case offset == 0:
	case signal.Rate == s.Rate:
		subtract(signal.Samples, offset)
	default:
		err = s.resample(&signal, steps.Channel, func(block []float32) {
			clamp := func(sample int) int { return min(max(sample-at, 0), len(block)) }
			recorded := block[clamp(meter.first):clamp(meter.end)]
			f32.AddScalar(recorded, recorded, -offset)
			at += len(block)
		})
	}
	return signal, err
}

// resample fills a signal with one channel. Each block passes through prepare first.
func (s *Stream) resample(into *Signal, c Channel, prepare func(block []float32)) error {
	into.Samples = slices.Grow(into.Samples[:0], (s.Length*into.Rate+s.Rate-1)/s.Rate)
	convert := func(block []float32, _ bool) []float32 { return block }
	if into.Rate != s.Rate {
		convert = resampler(s.Rate, into.Rate).Stream()
	}
	var powers channelPowers
	err := s.Blocks(s.Length, func(block Recording) error {
		channel, err := block.pick(c, &powers)
		if err == nil {
			prepare(channel.Samples)
			into.Samples = append(into.Samples, convert(channel.Samples, false)...)
		}
		return err
	})
	into.Samples = append(into.Samples, convert(nil, true)...)
	return cmp.Or(err, powers.check())
}
