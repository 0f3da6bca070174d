package kernel

import (
	"slices"
	"time"
)

// Speed measures the multiply-adds that one core does in a second, by scoring a mixture.
// It goes by the fastest of some tries, since other programs may interrupt any of them.
func Speed() float64 {
	const width, gaussians, tiles, tries = 39, 64, 100, 20
	const exponential = 12 // multiply-adds
	mixture, ones := Gaussians{Width: width}, slices.Repeat([]float32{1}, width)
	var list []int32
	for i := range int32(gaussians) {
		mixture.Append(1.0/gaussians, ones, ones)
		list = append(list, i)
	}
	var logLikelihood, total Lanes
	shares, tile, fastest := make([]Lanes, gaussians), make([]float32, width*Tile), time.Hour
	for range tries {
		started := time.Now()
		for range tiles {
			mixture.Score(&logLikelihood, &total, shares, tile, Tile, list)
		}
		fastest = min(fastest, time.Since(started))
	}
	return tiles * Tile * gaussians * (2*width + exponential) / max(fastest, time.Microsecond).Seconds()
}
