package audio_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel/kerneltest"
)

func streamOf(r audio.Recording, size int) *audio.Stream {
	blocks := func(samples int, visit func(audio.Recording) error) (err error) {
		for at := 0; at < samples && err == nil; at += size {
			part := func(channel []float32) []float32 { return slices.Clone(channel[at:min(at+size, samples)]) }
			err = visit(audio.Recording{Rate: r.Rate, Channels: slice.Map(r.Channels, part)})
		}
		return err
	}
	return &audio.Stream{Rate: r.Rate, Length: len(r.Channels[0]), Blocks: blocks}
}

// withGaps has an offset, and zeros at both ends and in the middle.
func withGaps(random *rand.Rand) []float32 {
	samples := hiss(40_000, 0.1, random)
	for i := range samples {
		samples[i] += 0.01
	}
	clear(samples[:random.IntN(5000)])
	clear(samples[15_000:][:random.IntN(9000)])
	clear(samples[len(samples)-random.IntN(5000):])
	return samples
}

func TestAStreamGivesTheSamplesOfTheWholeRecording(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for trial := range 24 {
			pick := func(values ...int) int { return values[random.IntN(len(values))] }
			r := audio.Recording{Rate: pick(8000, 44100, 48000), Channels: [][]float32{withGaps(random)}}
			switch trial % 4 {
			case 1:
				r.Channels = append(r.Channels, withGaps(random))
			case 2:
				r.Channels[0] = slices.Repeat([]float32{float32(pick(0, 1)) / 3}, 9000)
			}
			steps := audio.Settings{
				Channel: audio.Channel(pick(0, 1)), Rate: pick(0, 16000, 16000, 16001),
				Offset: []string{"remove", "remove", "keep"}[trial%3],
			}
			channel, errWhole := r.Pick(steps.Channel)
			want := audio.Resample(steps.Centre(channel), cmp.Or(steps.Rate, r.Rate))
			got, err := streamOf(r, 1+random.IntN(12_000)).Signal(steps)
			if cmp.Or(err, errWhole) != nil || got.Rate != want.Rate || !slices.Equal(got.Samples, want.Samples) {
				t.Errorf("trial %d, from %d Hz with %+v: the samples differ (%v)", trial, r.Rate, steps, err)
			}
		}
	})
}

func TestAStreamWhoseChannelsCancelIsRefused(t *testing.T) {
	left := hiss(9000, 0.1, rand.New(rand.NewPCG(1, 2)))
	right := slice.Map(left, func(sample float32) float32 { return -sample })
	r := audio.Recording{Rate: 8000, Channels: [][]float32{left, right}}
	if _, err := streamOf(r, 1000).Signal(audio.Settings{}); err == nil {
		t.Error("got no error")
	}
}
