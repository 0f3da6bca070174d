// Package leak finds tests whose samples also helped to train what they are scored against.
package leak

import (
	"slices"

	"github.com/tphakala/simd/f32"
	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/internal/base/memory"
)

// Print identifies a take's samples, whatever file they came in.
type Print struct {
	Whole   uint64    // a hash of all distinct channels that are not constant; 0 if there are none
	Anchors []Mark    // hashes of short stretches, which a trimmed copy has too
	Sketch  Sketch    // what an altered copy has too
	Values  []float32 // some of those of a take that is no sound
}

// Mark is a code for what a take holds at some sample.
type Mark struct {
	Code uint64
	At   int64
}

const (
	anchorSamples = 32
	fewestValues  = 16 // fewer different values than this recur by chance
)

// Bytes is about what the print of a recording takes, and the search among such prints.
func Bytes(seconds float64, rate int) float64 {
	const markBytes = 60
	anchors := max(seconds*float64(rate)/8192, min(seconds*float64(rate)/256, 32))
	return 2*sketchRate*min(seconds, sketchSeconds) + markBytes*(anchors+16)
}

// OfSound prints a recording.
func OfSound(recording audio.Recording) Print {
	p := Print{Sketch: sketchOf(recording)}
	for _, channel := range p.addChannels(recording, 0) {
		for i := range uint64(fewestAnchors) { // so that a whole channel in common counts, however short
			p.Anchors = append(p.Anchors, Mark{Code: channel + i})
		}
	}
	return p
}

// Watch makes every reading of a stream leave its print.
func (p *Print) Watch(stream *audio.Stream) {
	blocks := stream.Blocks
	stream.Blocks = func(samples int, visit func(audio.Recording) error) error {
		*p = Print{}
		at, heard := 0, false
		return blocks(samples, func(block audio.Recording) error {
			if !heard {
				p.Sketch, heard = sketchOf(block), slices.ContainsFunc(block.Channels, sounds)
			}
			p.Whole *= 31 // so that the order of the blocks counts
			p.addChannels(block, at)
			at += len(block.Channels[0])
			return visit(block)
		})
	}
}

// addChannels adds the distinct channels that are not constant, and returns their hashes. An anchor follows
// the highest sample of a block: two overlapping cuts have most of those peaks in common, wherever their
// blocks start.
func (p *Print) addChannels(recording audio.Recording, at int) (hashes []uint64) {
	for _, samples := range recording.Channels {
		channel := hash(samples)
		if slices.Contains(hashes, channel) || !varied(samples, 2) {
			continue
		}
		hashes, p.Whole = append(hashes, channel), p.Whole+channel
		size, start := min(max(len(samples)/32, 256), 8192), 0
		for block := range slices.Chunk(samples[:max(len(samples)-anchorSamples, 0)], size) {
			peak := start + highest(block)
			stretch := samples[peak : peak+anchorSamples]
			if varied(stretch, fewestValues) {
				p.Anchors = append(p.Anchors, Mark{hash(stretch), int64(at + peak)})
			}
			start += size
		}
	}
	return hashes
}

// highest returns the index of the first highest value. It is several times faster than f32.MaxIdx.
func highest(values []float32) int {
	const part = 256
	first, peak := 0, f32.Max(values[:min(part, len(values))])
	for at := part; at < len(values); at += part {
		partPeak := f32.Max(values[at:min(at+part, len(values))])
		if partPeak > peak {
			first, peak = at, partPeak
		}
	}
	return first + max(slices.Index(values[first:], peak), 0)
}

// varied reports whether there are at least n different values.
func varied(values []float32, n int) bool {
	seen := make([]float32, 0, anchorSamples)
	for _, value := range values {
		if !slices.Contains(seen, value) {
			seen = append(seen, value)
			if len(seen) == n {
				return true
			}
		}
	}
	return false
}

func hash(values []float32) uint64 { return xxh3.Hash(memory.Bytes(values)) }
