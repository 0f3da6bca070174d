package quality

import (
	"math"
	"slices"
	"time"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/kernel"
)

const (
	blockLength     = 10 * time.Millisecond
	certainContrast = 15   // dB: what stands out so far from its background is no mere noise
	silence         = -300 // dB: the level of a block that does not vary
)

// envelope is the course of a signal's level. An offset does not count for it.
type envelope struct {
	audio.Signal
	block        int       // samples
	levels       []float32 // of each whole block, in dB
	level, floor float32   // as in Facts
}

// newEnvelope needs at least one sample.
func newEnvelope(s audio.Signal) envelope {
	e := envelope{Signal: s, block: min(max(audio.Samples(blockLength, s.Rate), 2), len(s.Samples))}
	e.levels = make([]float32, len(s.Samples)/e.block)
	kernel.Variances(e.levels, s.Samples, e.block)
	decibels(e.levels)

	heard := slices.DeleteFunc(slices.Clone(e.levels), func(level float32) bool { return level <= silence+1 })
	e.level, e.floor = silence, silence
	if len(heard) > 0 {
		e.level = ranked(heard, max(len(heard)-1-clickBlocks, len(heard)/2))
		e.floor = ranked(heard, int(floorShare*float64(len(heard))))
	}
	return e
}

// peak looks only at the loudest block, and at those with enough energy to reach half of full scale.
func (e envelope) peak() (peak float32) {
	least := min(f32.Max(e.levels), 10*float32(math.Log10(0.25/float64(e.block))))
	for i, level := range e.levels {
		if level >= least {
			peak = max(peak, f32.MaxAbs(e.Samples[i*e.block:][:e.block]))
		}
	}
	return peak
}

// decibels converts powers in place. None comes out below silence.
func decibels(powers []float32) {
	f32.Log10Floored(powers, powers, 1e-30)
	f32.Scale(powers, powers, 10)
}

// contrast is how far the level lies above the floor, unless noise would wander as far. A rumble's
// blocks differ by many dB, but unlike those of speech they differ as much from one to the next.
func (e envelope) contrast() float32 {
	const least, jumps = 6, 4
	contrast := e.level - e.floor
	if contrast < least {
		return 0
	}
	meanJump := kernel.Manhattan(e.levels[1:], e.levels) / float32(len(e.levels)-1)
	if contrast < min(jumps*meanJump, certainContrast) {
		return 0
	}
	return contrast
}

// sounding lists the blocks that hold the take's own sound.
func (e envelope) sounding() []int {
	return e.blocksWhere(func(i int) bool { return e.levels[i] >= e.level-soundRange })
}

// span returns the seconds from the first block that stands out from the background to the last.
func (e envelope) span() float32 {
	const deepest, aboveFloor = 30, 6 // dB
	least := min(max(e.level-deepest, e.floor+aboveFloor), e.level-soundRange)
	blocks := e.blocksWhere(func(i int) bool { return e.levels[i] >= least })
	return float32((blocks[len(blocks)-1]+1-blocks[0])*e.block) / float32(e.Rate)
}

// pauses lists the blocks that lie near the floor together with both neighbours, if the floor is
// far below the level. A frame around such a block holds only the background.
func (e envelope) pauses() []int {
	const leastDepth, nearFloor = 15, 3 // dB
	if e.level-e.floor < leastDepth {
		return nil
	}
	isQuiet := func(i int) bool { return e.levels[i] <= e.floor+nearFloor && e.levels[i] > silence+1 }
	return e.blocksWhere(func(i int) bool {
		return isQuiet(i) && isQuiet(max(i-1, 0)) && isQuiet(min(i+1, len(e.levels)-1))
	})
}

func (e envelope) blocksWhere(wanted func(block int) bool) []int {
	blocks := make([]int, 0, len(e.levels))
	for i := range e.levels {
		if wanted(i) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}
