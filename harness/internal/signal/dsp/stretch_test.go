package dsp

import (
	"math"
	"testing"
)

func TestStretchFollowsATone(t *testing.T) {
	for _, cycles := range []float64{0.01, 0.2, 0.45} { // for each sample
		tone := func(at float64) float64 { return math.Sin(2 * math.Pi * cycles * at) }
		play := func(from, count int) []float32 {
			samples := make([]float32, count)
			for i := range samples {
				samples[i] = float32(tone(float64(from + i)))
			}
			return samples
		}
		for _, c := range []struct{ start, step float64 }{{-7, 1}, {-7.3, 1}, {0.9999, 1.001}, {5, 0.999}} {
			for i, got := range Stretch(play, c.start, c.step, 3000) {
				if want := tone(c.start + float64(i)*c.step); math.Abs(float64(got)-want) > 0.002 {
					t.Fatalf("%v cycles, %+v: sample %d is %v, want %v", cycles, c, i, got, want)
				}
			}
		}
	}
}
