package audio_test

import (
	"fmt"
	"math"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/kernel/kerneltest"
)

func resampleTone(hz float64, rate, n int) audio.Signal {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(math.Sin(2*math.Pi*hz*float64(i)/float64(rate) + 1))
	}
	return audio.Signal{Rate: rate, Samples: samples}
}

// resampleError returns how far a resampled tone strays from gain times the true one, away from the ends.
func resampleError(hz float64, from, to int, gain float32) (worst float64) {
	got := audio.Resample(resampleTone(hz, from, from/25), to)
	want := resampleTone(hz, to, len(got.Samples))
	for i := len(got.Samples) / 4; i < len(got.Samples)*3/4; i++ {
		worst = max(worst, math.Abs(float64(got.Samples[i]-gain*want.Samples[i])))
	}
	return worst
}

// Matching the true tone sample by sample also rules out delay, aliases and images.
func TestResampleKeepsTheBandAndNothingElse(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, rates := range [][2]int{
			{44100, 16000}, {48000, 44100}, {96000, 8000}, {16000, 44100},
			{8000, 16000}, {44101, 16000}, {16001, 48000},
		} {
			from, to := rates[0], rates[1]
			nyquist := float64(min(from, to)) / 2
			for _, share := range []float64{0, 0.01, 0.3, 0.6, 0.8, 0.85, 0.875} {
				tolerance := 2e-4
				if share > 0.85 {
					tolerance = 0.011 // 0.1 dB
				}
				if worst := resampleError(share*nyquist, from, to, 1); !(worst < tolerance) {
					t.Errorf("%d to %d Hz: %g Hz is off by %g", from, to, share*nyquist, worst)
				}
			}
			for _, share := range []float64{1, 1.003, 1.01, 1.02, 1.05, 1.25, 2, 2.7} {
				if hz := share * nyquist; hz < float64(from)/2 {
					if worst := resampleError(hz, from, to, 0); !(worst < 1e-4) {
						t.Errorf("%d to %d Hz: %g Hz is only %.1f dB down", from, to, hz, -20*math.Log10(worst))
					}
				}
			}
		}
	})
}

func TestResampleKeepsTheDuration(t *testing.T) {
	for _, c := range []struct{ from, to, samples, want int }{
		{44100, 16000, 44100, 16000}, {44100, 16000, 1, 1}, {44100, 16000, 0, 0},
		{8000, 48000, 3, 18}, {16000, 16000, 5, 5}, {384000, 101, 38400, 11},
	} {
		got := audio.Resample(resampleTone(10, c.from, c.samples), c.to)
		if len(got.Samples) != c.want || got.Rate != c.to {
			t.Errorf("%+v: %d samples at %d Hz", c, len(got.Samples), got.Rate)
		}
	}
}

func BenchmarkResample(b *testing.B) {
	for _, rates := range [][2]int{{44100, 16000}, {48000, 16000}, {48000, 44100}, {16000, 44100}, {44101, 16000}} {
		signal := resampleTone(440, rates[0], 23*rates[0])
		b.Run(fmt.Sprint(rates[0], "-", rates[1]), func(b *testing.B) {
			kerneltest.EachPath(b, func(b *testing.B) {
				for b.Loop() {
					audio.Resample(signal, rates[1])
				}
				b.ReportMetric(23*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
			})
		})
	}
}
