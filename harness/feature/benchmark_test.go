package feature_test

import (
	"testing"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel/kerneltest"
)

// figure3 holds SkullConduct's seven lengths, in samples at 44.1 kHz.
var figure3 = []int{1014300, 661500, 441000, 220500, 44100, 22050, 2205}

func BenchmarkFrames(b *testing.B) {
	for _, name := range []string{"htk", "librosa", "plp", "lpcc", "gfcc", "spectral"} {
		b.Run(name, func(b *testing.B) {
			kerneltest.EachPath(b, func(b *testing.B) {
				take, extract, frames := noise(16000, 48000), must(preset(name).ForRate(16000)), 0
				for b.Loop() {
					frames += extract(take.Samples, []int{48000})[0].Frames
				}
				b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "frames/s")
			})
		})
	}
}

// BenchmarkSevenLengths times one take of 23 s.
func BenchmarkSevenLengths(b *testing.B) {
	take := noise(44100, figure3[0])
	for _, name := range []string{"skullconduct", "htk", "bands"} {
		b.Run(name, func(b *testing.B) {
			kerneltest.EachPath(b, func(b *testing.B) {
				settings := must(readSettings(name + ", pool: mean"))
				extract := must(settings.Preset.Value.(feature.Preset).ForRate(take.Rate))
				for b.Loop() {
					for _, m := range extract(take.Samples, figure3) {
						settings.Pooled(m)
					}
				}
			})
		})
	}
}

func BenchmarkWelch(b *testing.B) {
	take := noise(44100, figure3[0])
	kerneltest.EachPath(b, func(b *testing.B) {
		for b.Loop() {
			feature.Welch(take, 2048)
		}
	})
}
