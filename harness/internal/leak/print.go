// Package leak finds tests whose samples also helped to train what they are scored against.
package leak

import (
	"slices"
	"unsafe"

	"github.com/tphakala/simd/f32"
	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
)

// Print identifies a take's samples, whatever file they came in.
type Print struct {
	Whole   uint64   // a hash of all distinct channels that are not constant; 0 if there are none
	Anchors []uint64 // hashes of short stretches, which a trimmed copy has too
}

const (
	anchorSamples = 32
	fewestValues  = 8 // fewer different values than this recur by chance
)

// OfSound prints a recording. An anchor follows the highest sample of a block: two
// overlapping cuts have most of those peaks in common, wherever their blocks start.
func OfSound(recording audio.Recording) Print {
	var p Print
	var seen []uint64
	for _, samples := range recording.Channels {
		channel := hash(samples)
		if slices.Contains(seen, channel) || !varied(samples, 2) {
			continue
		}
		seen, p.Whole = append(seen, channel), p.Whole+channel
		for i := range uint64(fewestAnchors) { // so that a whole channel in common counts, however short
			p.Anchors = append(p.Anchors, channel+i)
		}
		size, start := min(max(len(samples)/32, 256), 8192), 0
		for block := range slices.Chunk(samples[:max(len(samples)-anchorSamples, 0)], size) {
			peak := start + slices.Index(block, f32.Max(block))
			if stretch := samples[peak : peak+anchorSamples]; varied(stretch, 2*fewestValues) {
				p.Anchors = append(p.Anchors, hash(stretch))
			}
			start += size
		}
	}
	return p
}

// OfValues prints ready-made features.
func OfValues(values []float32) Print {
	if !varied(values, fewestValues) {
		return Print{}
	}
	return Print{Whole: hash(values)}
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

func hash(values []float32) uint64 {
	return xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values)))
}
