package kernel

import (
	"math"
	"math/bits"
	"slices"
)

//go:generate go run -C generate . sieve

// SieveFrames is the number of frames that a [Sieve] takes at once: the first lanes of a tile.
const SieveFrames = 16

// SieveGaussians is the most Gaussians in one [Sieve].
const SieveGaussians = 64

const meshDimensions, meshBytes = 7, 64

// mesh holds some dimensions of one Gaussian, in one cache line. Unused pairs are 0.
type mesh struct {
	pairs      [meshDimensions][2]float32 // a and b, as in [Gaussians]
	dimensions [meshDimensions + 1]uint8
}

// Sieve holds Gaussians so that those far from all frames are dismissed after a few dimensions.
// Each dimension can only lower a density, so a partial sum bounds it from above.
type Sieve struct {
	width     int
	constants []float32
	meshes    []mesh // for each pass, and in it for each Gaussian
}

// Sifts reports whether there is a [Sieve] for frames of this width. The portable path has none,
// since without vectors it would be slower than [Gaussians.Score].
func Sifts(width int) bool { return active != portable && width <= math.MaxUint8+1 }

// NewSieve takes the listed Gaussians, at most [SieveGaussians]. Each starts with the dimensions in which it is
// furthest from frames of the given means and variances.
func NewSieve(g Gaussians, list []int32, means, variances []float32) Sieve {
	passes := (g.Width + meshDimensions - 1) / meshDimensions
	s := Sieve{g.Width, make([]float32, len(list)), make([]mesh, passes*len(list))}
	order := make([]uint32, g.Width)
	for n, index := range list {
		values := g.Values[int(index)*(2*g.Width+1):]
		s.constants[n] = values[2*g.Width]
		for i := range order {
			a, b := values[2*i], values[2*i+1]
			distance := (a*means[i]+b)*(a*means[i]+b) + a*a*variances[i]
			order[i] = ^math.Float32bits(distance)&^math.MaxUint8 | uint32(i) // positive floats sort as their bits
		}
		slices.Sort(order)
		for rank, key := range order {
			m, i := &s.meshes[rank/meshDimensions*len(list)+n], int(uint8(key))
			m.pairs[rank%meshDimensions], m.dimensions[rank%meshDimensions] = [2]float32(values[2*i:]), uint8(i)
		}
	}
	return s
}

// Len returns the number of Gaussians.
func (s *Sieve) Len() int { return len(s.constants) }

// Sift keeps the Gaussians whose weighted density, as a power of 2, is above top - margin at any frame.
// It writes those powers to the first densities, raises top to them, and returns their number.
// Meanwhile it fetches the next sieve from memory.
func (s *Sieve) Sift(densities []Lanes, top *Lanes, tile []Lanes, margin float32, next *Sieve) int {
	n, kept := s.Len(), uint64(0)
	_, _ = densities[n-1], tile[s.width-1] // the assembly checks no bounds
	siftSIMD(&densities[0][0], &top[0], &tile[0][0], &s.constants[0], &s.meshes[0].pairs[0][0],
		&next.meshes[0].pairs[0][0], len(s.meshes)/n, meshBytes*n, margin, 1<<n-1, &kept)
	return bits.OnesCount64(kept)
}

// SumSifted returns the log-likelihoods of what [Sieve.Sift] kept, and overwrites the densities.
// A density below 2^(top - 60) counts as that much.
func SumSifted(densities []Lanes, top Lanes) Lanes {
	var total Lanes
	exponentiateSIMD(&densities[0][0], &top[0], &total[0], SieveFrames, len(densities))
	return top
}
