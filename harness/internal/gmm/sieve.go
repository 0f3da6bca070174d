package gmm

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
)

// Sieve scores large mixtures without finishing the Gaussians that are far below a frame's best.
// The mixtures take turns, a block at a time. Every block is spread over its whole mixture,
// and the first are small, so that each frame soon has a good best to compare with.
type Sieve struct {
	width, mixtures int
	blocks          []block
}

// block holds a mixture's Gaussians from some place in their scattered order.
type block struct {
	kernel.Sieve
	mixture, place int
}

// NewSieve takes mixtures of a width that [kernel.Sifts].
func NewSieve(mixtures []kernel.Gaussians) *Sieve {
	const firstBlock = 16
	s := &Sieve{width: mixtures[0].Width, mixtures: len(mixtures)}
	means, variances := spreadOf(mixtures)
	for i, mixture := range mixtures {
		order := scattered(mixture.Len())
		for done := 0; done < len(order); {
			end := min(done+min(max(done, firstBlock), kernel.SieveGaussians), len(order))
			s.blocks = append(s.blocks, block{kernel.NewSieve(mixture, order[done:end], means, variances), i, done})
			done = end
		}
	}
	slices.SortStableFunc(s.blocks, func(a, b block) int { return cmp.Compare(a.place, b.place) })
	return s
}

// scattered orders the numbers below n so that every leading part is spread evenly.
func scattered(n int) []int32 {
	const golden = 0x9e3779b9 // as a share of 2^32
	order := countTo(nil, n)
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(uint32(a)*golden, uint32(b)*golden) })
	return order
}

// spreadOf returns the mean and variance of all Gaussians together, as a guess at those of the frames.
func spreadOf(mixtures []kernel.Gaussians) (means, variances []float32) {
	width, count := mixtures[0].Width, 0.0
	sums, squares := make([]float64, width), make([]float64, width)
	for _, mixture := range mixtures {
		for values := range slices.Chunk(mixture.Values, 2*width+1) {
			count++
			for i := range width {
				scale, shift := 1/float64(values[2*i]), float64(values[2*i+1])
				sums[i] -= shift * scale
				squares[i] += (shift*shift + math.Log2E/2) * scale * scale
			}
		}
	}
	for i, sum := range sums {
		means = append(means, float32(sum/count))
		variances = append(variances, float32(max(squares[i]/count-sum*sum/count/count, 0)))
	}
	return means, variances
}

type sifting struct {
	tile []kernel.Lanes
	kept [][]kernel.Lanes // for each mixture
}

var siftings = sync.Pool{New: func() any { return new(sifting) }}

// Score is [Score], but may leave out a Gaussian at a frame where its weighted density is below
// 2^-margin of the best in all the mixtures. The margin is less than 60.
func (s *Sieve) Score(take feature.Matrix, first, end int, margin float32) feature.Matrix {
	work := siftings.Get().(*sifting)
	defer siftings.Put(work)
	work.tile, work.kept = resized(work.tile, s.width), resized(work.kept, s.mixtures)
	scores := feature.NewMatrix(end-first, s.mixtures)
	for at := first; at < end; at += kernel.SieveFrames {
		frames := min(kernel.SieveFrames, end-at)
		for i := range work.tile {
			copy(work.tile[i][:frames], take.Column(i)[at:])
		}
		top := s.sift(work, frames, margin)
		for i, kept := range work.kept {
			column := scores.Column(i)[at-first:][:frames]
			for t := range column {
				column[t] = kernel.LeastLogLikelihood
			}
			if len(kept) > 0 {
				sums := kernel.SumSifted(kept, top)
				copy(column, sums[:])
			}
		}
	}
	return scores
}

// sift fills work.kept for the first frames of work.tile, and returns each frame's best density.
func (s *Sieve) sift(work *sifting, frames int, margin float32) (top kernel.Lanes) {
	for t := range top {
		top[t] = kernel.LeastLogLikelihood
		if t >= frames {
			top[t] = math.MaxFloat32 // so that an unused lane keeps nothing
		}
	}
	for i := range work.kept {
		work.kept[i] = work.kept[i][:0]
	}
	for i := range s.blocks {
		b, next := &s.blocks[i], &s.blocks[min(i+1, len(s.blocks)-1)]
		kept := slices.Grow(work.kept[b.mixture], b.Len())
		added := b.Sift(kept[len(kept):cap(kept)], &top, work.tile, margin, &next.Sieve)
		work.kept[b.mixture] = kept[:len(kept)+added]
	}
	return top
}
