package kernel

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Speed measures the multiply-adds that one core does in a second, by scoring a mixture.
func Speed() float64 {
	const width, gaussians, tiles = 39, 64, 100
	const exponential = 12 // multiply-adds
	mixture, ones := Gaussians{Width: width}, slices.Repeat([]float32{1}, width)
	var list []int32
	for i := range int32(gaussians) {
		mixture.Append(1.0/gaussians, ones, ones)
		list = append(list, i)
	}
	var logLikelihood, total Lanes
	shares, tile := make([]Lanes, gaussians), make([]float32, width*Tile)
	return tiles * Tile * gaussians * (2*width + exponential) / fastest(func() {
		for range tiles {
			mixture.Score(&logLikelihood, &total, shares, tile, Tile, list)
		}
	})
}

// PlainSpeed measures the steps that one core does in a second without vectors, by sorting.
func PlainSpeed() float64 {
	const count, stepsEach = 1 << 13, 13
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float64, count)
	return count * stepsEach / fastest(func() {
		for i := range values {
			values[i] = random.Float64()
		}
		slices.Sort(values)
	})
}

// fastest returns the least seconds of some tries, since other programs may interrupt any of them.
func fastest(try func()) float64 {
	const tries = 20
	least := time.Hour
	for range tries {
		started := time.Now()
		try()
		least = min(least, time.Since(started))
	}
	return max(least, time.Microsecond).Seconds()
}
