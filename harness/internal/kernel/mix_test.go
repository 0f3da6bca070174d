package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestMixMatchesFloat64(t *testing.T) {
	rows := [][]float32{{1, -2, 0.5}, {0, 3, 1}}
	onEachPath(t, func(t *testing.T) {
		for _, frames := range []int{0, 1, 31, 32, 33, 64, 100, 600} {
			src, dst := whiteNoise(3*frames), whiteNoise(2*frames)
			Mix(dst, src, frames, slices.Concat(rows...), 3)
			for at, got := range dst {
				want := 0.0
				for j, weight := range rows[at/frames] {
					want += float64(weight) * float64(src[j*frames+at%frames])
				}
				if !(math.Abs(float64(got)-want) < 2e-6) {
					t.Fatalf("%d frames, value %d: got %g, want %g", frames, at, got, want)
				}
			}
		}
	})
}
