package gmm

import (
	"math/bits"
	"slices"

	"earmark/harness/internal/kernel"
)

// Shortlist says which frames a mixture is trained on, and which of its Gaussians each
// tile of them is scored against. Most Gaussians of a large mixture are far from any given
// frame, and so are those split from them. Leaving them out is the sparse EM of Neal and Hinton.
type Shortlist struct {
	frames *Frames
	lists  [][]int32 // for each tile
}

// Frames returns the frames on the list, in its order.
func (s Shortlist) Frames() *Frames { return s.frames }

// All returns the shortlist on which every frame is scored against every Gaussian.
func (f *Frames) All(gaussians int) Shortlist {
	return Shortlist{f, slices.Repeat([][]int32{countTo(nil, gaussians)}, f.tiles())}
}

// Support records which Gaussians had more than a negligible posterior at which frames.
type Support struct {
	places []int32   // frames with the same best Gaussian lie together
	lists  [][]int32 // for each tile of them
}

// Support returns what the last Accumulate did not skip.
func (e *Expectation) Support() Support {
	order := e.byBestGaussian()
	support := Support{places: make([]int32, len(order))}
	moved := make([]int, e.shortlist.frames.Len()) // each frame's new tile
	for to, from := range order {
		support.places[to], moved[from] = e.shortlist.frames.places[from], to/kernel.Tile
	}
	words := (e.gaussians + 63) / 64
	sets := make([]uint64, (len(order)+kernel.Tile-1)/kernel.Tile*words)
	masks := e.masks
	for tile, list := range e.shortlist.lists {
		for i, g := range list {
			for mask := masks[i]; mask != 0; mask &= mask - 1 {
				sets[moved[tile*kernel.Tile+bits.TrailingZeros32(mask)]*words+int(g>>6)] |= 1 << (g & 63)
			}
		}
		masks = masks[len(list):]
	}
	for set := range slices.Chunk(sets, words) {
		support.lists = append(support.lists, members(set))
	}
	return support
}

// byBestGaussian returns the frames that counted, sorted by their likeliest Gaussian.
func (e *Expectation) byBestGaussian() []int32 {
	groups := make([][]int32, e.gaussians)
	pair := 0
	for tile, list := range e.shortlist.lists {
		var best [kernel.Tile]int32
		var counted uint32
		for _, g := range list {
			counted |= e.masks[pair]
			for mask := e.masks[pair]; mask != 0; mask &= mask - 1 {
				// The likeliest has a share of 1, give or take the rounding of exp.
				if t := bits.TrailingZeros32(mask); e.shares[pair][t] > 0.999 {
					best[t] = g
				}
			}
			pair++
		}
		for ; counted != 0; counted &= counted - 1 {
			t := bits.TrailingZeros32(counted)
			groups[best[t]] = append(groups[best[t]], int32(tile*kernel.Tile+t))
		}
	}
	return slices.Concat(groups...)
}

func members(set []uint64) []int32 {
	var list []int32
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			list = append(list, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return list
}

// Inherit returns the shortlist for a resized mixture: frames are scored against the Gaussians
// that replaced those of their support.
func (f *Frames) Inherit(support Support, heirs Heirs) Shortlist {
	lists := make([][]int32, len(support.lists))
	for tile, parents := range support.lists {
		list, next := make([]int32, 0, 2*len(parents)), int32(0)
		for _, parent := range parents {
			for next = max(next, heirs[parent].First); next < heirs[parent].End; next++ {
				list = append(list, next)
			}
		}
		lists[tile] = list
	}
	return Shortlist{f.pick(support.places), lists}
}
