package kernel

import (
	"math"
	"testing"
)

func TestPolyphaseMatchesFloat64(t *testing.T) {
	const reach = 30
	bell := func(distance float64) float64 { return math.Exp(-distance * distance / 40) }
	onEachPath(t, func(t *testing.T) {
		for _, ratio := range [][2]int{{160, 441}, {441, 160}, {147, 160}, {1, 3}, {2, 1}, {16000, 44101}} {
			up, down := ratio[0], ratio[1]
			polyphase := NewPolyphase(up, down, reach, bell)
			for _, n := range []int{0, 1, 50, 11000} {
				samples := whiteNoise(n)
				outputs := polyphase.Apply(samples)
				if want := math.Ceil(float64(n*up) / float64(down)); len(outputs) != int(want) {
					t.Fatalf("%v of %d samples: %d outputs, want %g", ratio, n, len(outputs), want)
				}
				for i, got := range outputs {
					at, want := float64(i*down)/float64(up), 0.0
					for j := max(int(at)-reach, 0); j < min(int(at)+reach, n); j++ {
						want += float64(samples[j]) * bell(float64(j)-at)
					}
					if !(math.Abs(float64(got)-want) < 1e-5) {
						t.Fatalf("%v of %d samples, output %d: got %g, want %g", ratio, n, i, got, want)
					}
				}
			}
		}
	})
}
