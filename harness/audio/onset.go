package audio

import (
	"math"
	"time"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/kernel"
)

const (
	onsetBlock    = 10 * time.Millisecond
	onsetRange    = 100 // a block with this many times less power than the loudest is never the onset
	onsetContrast = 10  // the loudest block has this many times the power of the silence, if there is any
	denseBlocks   = 400 // the search for the loudest block reads this many blocks in a row
	sparseStep    = 8   // after those, it reads one block in this many
)

// Onset returns the sample at which a signal's own sound begins: 0 where it sounds from the
// start. Short bumps before a sustained sound, such as a probe or speech, are passed over.
// Only digital silence has no onset. Zeros put before a signal move its onset by
// just their number, and neither its level nor a constant offset matters.
func Onset(s Signal) (sample int, found bool) {
	const mostBumps = 8
	sample, found = FirstRise(s)
	zeros, block := leadingZeros(s.Samples), newBlocks(nil, s.Rate).size
	for range mostBumps {
		pause := pauseAfterBump(Signal{s.Rate, s.Samples[sample:]})
		if pause == 0 {
			break
		}
		// On the blocks that the take would have without the bump, the onset is the very same sample.
		from := zeros + (sample+pause-zeros+block-1)/block*block
		rise := newBlocks(s.Samples[from:], s.Rate).onset()
		if rise == 0 {
			break
		}
		sample = from + rise
	}
	return sample, found
}

// FirstRise is like [Onset], but returns the beginning of the first loud sound of any kind.
func FirstRise(s Signal) (sample int, found bool) {
	zeros := leadingZeros(s.Samples)
	if zeros == len(s.Samples) {
		return 0, false
	}
	return zeros + newBlocks(s.Samples[zeros:], s.Rate).onset(), true
}

func leadingZeros(samples []float32) int {
	n := 0
	for n < len(samples) && samples[n] == 0 {
		n++
	}
	return n
}

// blocks views samples as whole blocks of one size.
type blocks struct {
	samples []float32
	size    int
}

func newBlocks(samples []float32, rate int) blocks {
	return blocks{samples, max(2, Samples(onsetBlock, rate))}
}

func (b blocks) count() int            { return len(b.samples) / b.size }
func (b blocks) block(i int) []float32 { return b.samples[i*b.size : (i+1)*b.size] }

func (b blocks) power(i int) float64 {
	var power [1]float32
	kernel.Variances(power[:], b.block(i), b.size)
	return float64(power[0])
}

func (b blocks) onset() int {
	loudest, quietest := b.extremes()
	if loudest == 0 {
		return 0
	}
	threshold := max(loudest/onsetRange, math.Sqrt(loudest*quietest))
	first, energy := 0, 0.0
	for ; b.power(first) < threshold; first++ {
		energy += b.power(first)
	}
	if first == 0 || loudest < onsetContrast*energy/float64(first) {
		return 0
	}
	return b.rise(first)
}

// extremes returns the power of the loudest block, and of the quietest up to it.
func (b blocks) extremes() (loudest, quietest float64) {
	least := math.Inf(1)
	for i := range b.count() {
		if i >= denseBlocks && i%sparseStep != 0 {
			continue
		}
		power := b.power(i)
		least = min(least, power)
		if power > loudest {
			loudest, quietest = power, least
		}
	}
	return loudest, quietest
}

// rise returns the likeliest sample, in the first loud block or the one before it, at
// which Gaussian noise would have stepped from the silence's power to that block's.
func (b blocks) rise(first int) int {
	silence := first - 1
	if silence > 0 && b.power(silence-1) < b.power(silence) {
		silence--
	}
	loud := b.power(first)
	quiet := max(b.power(silence), loud*1e-9)
	offset := float64(f32.Mean(b.block(silence)))
	evenOdds := math.Log(loud/quiet) / (1/quiet - 1/loud)

	from := (first - 1) * b.size
	best, sum, least := from, 0.0, 0.0
	for i := from; i < from+2*b.size-1; i++ {
		x := float64(b.samples[i]) - offset
		sum += x*x - evenOdds
		if sum < least {
			best, least = i+1, sum
		}
	}
	return best
}
