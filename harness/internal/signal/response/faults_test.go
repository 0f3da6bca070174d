package response

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/signal/synth"
)

func TestFaultsAreNamed(t *testing.T) {
	probe := white(2*rate, 1)
	heard, swept := through(probe), through(sweep(2*rate))
	burst := slices.Clone(heard)
	f32.Scale(burst[rate/5:], burst[rate/5:], 0.01)
	// Chromium's canceller leaves noise at -95 dB of full scale, with the probe 10 to 20 dB below that.
	trace := noisy(heard, -10, 2)
	audio.SetLevel(trace, synth.Gain(-95))
	for name, c := range map[string]struct {
		probe, take []float32
		want        error
	}{
		"8 samples lost":    {probe, slices.Concat(heard[:rate], heard[rate+8:]), ErrLostSamples},
		"128 lost in noise": {probe, noisy(slices.Concat(heard[:rate/2], heard[rate/2+128:]), -10, 3), ErrLostSamples},
		"1024 repeated":     {probe, slices.Concat(heard[:rate], heard[rate-1024:]), ErrLostSamples},
		"lost twice":        {probe, slices.Concat(heard[:9000], heard[9500:20000], heard[20500:]), ErrLostSamples},
		"lost in a sweep":   {sweep(2 * rate), slices.Concat(swept[:rate], swept[rate+128:]), ErrLostSamples},
		"a burst":           {probe, noisy(burst, 30, 4), ErrErased},
		"a trace":           {probe, trace, ErrErased},
	} {
		if _, err := New(c.probe, gate).Estimate(c.take); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestPlaceAndNoiseAreTold(t *testing.T) {
	probe := white(rate, 1)
	narrow := audio.Resample(audio.Resample(audio.Signal{Rate: rate, Samples: through(probe)}, rate/2), rate).Samples
	take := slices.Concat(silence(5000), narrow, silence(3000))
	synth.AddWhite(take, audio.Level(narrow)*synth.Gain(-20), random(2))
	r := estimate(t, probe, take)
	if apart(r.From, 5000) > 4 || apart(r.To, 5000+rate) > 4 || math.Abs(r.SNR-20) > 0.5 {
		t.Errorf("heard from %d to %d at %.1f dB, want from 5000 to 21000 at 20 dB", r.From, r.To, r.SNR)
	}
}

func TestASlowSweepToHalfTheRateIsFound(t *testing.T) {
	probe, phase := silence(6*rate), 0.0
	for i := range probe {
		phase += math.Pi * math.Pow(2, 12*(float64(i)/float64(len(probe))-1))
		probe[i] = float32(math.Sin(phase))
	}
	thrice := slices.Repeat(slices.Concat(probe, silence(rate)), 3)
	for _, probe := range [][]float32{probe, thrice} {
		take := through(slices.Concat(silence(3*rate), probe, silence(rate)))
		wantPath(t, estimate(t, probe, noisy(take, 60, 1)), 0.1)
	}
}

func BenchmarkTwentyThreeSecondsAt48kHz(b *testing.B) {
	probe := white(23*48000, 1)
	estimator, take := New(probe, 480), noisy(through(slices.Concat(silence(24000), probe, silence(24000))), 30, 2)
	for b.Loop() {
		if _, err := estimator.Estimate(take); err != nil {
			b.Fatal(err)
		}
	}
}
