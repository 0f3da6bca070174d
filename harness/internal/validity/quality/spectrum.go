package quality

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

const (
	bandCount = 40
	fewFrames = 16 // enough for a band's level to within about 1 dB
)

// bandEdges are evenly spaced in mel. They are the same at every rate.
var bandEdges = func() (edges [bandCount + 1]float64) {
	const lowest, highest, corner = 150.0, 22000.0, 700.0 // Hz
	for i := range edges {
		edges[i] = (lowest+corner)*math.Pow((highest+corner)/(lowest+corner), float64(i)/bandCount) - corner
	}
	return edges
}()

var bandOctaves = slice.Map(bandEdges[1:], func(hz float64) float32 { return log2(float32(hz)) })

// bandsAt returns how many bands begin well below half the rate.
func bandsAt(rate int) int {
	n, _ := slices.BinarySearch(bandEdges[:bandCount], 0.4*float64(rate))
	return n
}

// spectrum is a power density, in bins from 0 Hz to half the rate.
type spectrum struct {
	rate    int
	density []float64
}

var analysers sync.Map // frame length to *kernel.Analyser

// frameAt returns the length of a frame: the power of two that lasts from 16 to 32 ms.
func frameAt(rate int) int { return max(1<<bits.Len(uint(rate/63)), kernel.LeastFFT) }

// analyser has a window whose sidelobes are low enough to show an empty band.
func analyser(frame int) *kernel.Analyser {
	known, ok := analysers.Load(frame)
	if !ok {
		framing := kernel.Framing{Window: taper(window.Nuttall, frame), Hop: frame, FFT: frame, RemoveMean: true}
		known, _ = analysers.LoadOrStore(frame, kernel.NewAnalyser(framing, nil))
	}
	return known.(*kernel.Analyser)
}

// taper returns a window whose energy is 1.
func taper(apply func([]float64) []float64, length int) []float32 {
	weights := apply(slices.Repeat([]float64{1}, length))
	norm := floats.Norm(weights, 2)
	return slice.Map(weights, func(weight float64) float32 { return float32(weight / norm) })
}

// spectrum averages frames that are centred on an even sample of the blocks. It needs at least one block.
func (e envelope) spectrum(blocks []int, mostFrames int) spectrum {
	blocks = slice.Sample(blocks, mostFrames)
	frame := frameAt(e.Rate)
	frames := memory.Borrow(frame * len(blocks))
	defer frames.Return()
	e.gather(frames.Values, blocks)
	density := analyser(frame).MeanSpectrum(frames.Values, len(blocks))
	floats.Scale(2/float64(e.Rate), density)
	return spectrum{e.Rate, density}
}

// gather fills frames with one frame for each block, centred on it where the signal allows.
func (e envelope) gather(frames []float32, blocks []int) {
	frame := len(frames) / len(blocks)
	for i, block := range blocks {
		first := max(min(block*e.block+(e.block-frame)/2, len(e.Samples)-frame), 0)
		into := frames[i*frame:][:frame]
		clear(into[copy(into, e.Samples[first:]):])
	}
}

func (s spectrum) binWidth() float64 { return float64(s.rate) / float64(2*(len(s.density)-1)) }

// between returns the mean density from one frequency to another, over at least one bin.
func (s spectrum) between(low, high float64) float64 {
	first := min(int(math.Round(low/s.binWidth())), len(s.density)-1)
	end := min(max(int(math.Round(high/s.binWidth())), first+1), len(s.density))
	return floats.Sum(s.density[first:end]) / float64(end-first)
}

// bands returns the density in dB. Bands that the rate does not reach are silent.
func (s spectrum) bands() (bands [bandCount]float32) {
	for i := range bandsAt(s.rate) {
		bands[i] = float32(s.between(bandEdges[i], bandEdges[i+1]))
	}
	decibels(bands[:])
	return bands
}

// bandwidth finds the edge that a resampler or a codec leaves: a steep fall to an empty band that
// reaches up to half the rate. Sound that merely fades towards high frequencies has no such edge.
// The loud frames suggest an edge. Since a sweep may pass above it quietly, the whole take has to agree.
func (e envelope) bandwidth(loud spectrum) float32 {
	const (
		lowestEdge = 3000 // Hz; below the telephone band
		leastFall  = 316  // 25 dB
		fallWidth  = 0.25 // of the edge's frequency, within which the density falls that far
		manyFrames = 256
	)
	nyquist, edge := float64(e.Rate)/2, loud.top()
	if edge < lowestEdge || edge > 0.95*nyquist ||
		loud.between((1-fallWidth)*edge, edge) < leastFall*loud.between(min(1.05*edge, nyquist), nyquist) {
		return float32(nyquist)
	}
	heard := e.blocksWhere(func(i int) bool { return e.levels[i] > silence+1 })
	if e.spectrum(heard, manyFrames).top() > 1.1*edge {
		return float32(nyquist)
	}
	return float32(edge)
}

// top returns the frequency above which the spectrum is empty.
func (s spectrum) top() float64 {
	const (
		rounding = 1e-9 // the power of dither for 16 bits, with a margin
		leakage  = 1e-7 // of the take's power: what an empty band of float samples may hold
		ripple   = 10   // by which the bins of an empty band may exceed its level
	)
	nyquist := float64(s.rate) / 2
	empty := max(rounding/nyquist, leakage*s.between(0, nyquist))
	bins := len(s.density)
	for bins > 0 && s.density[bins-1] < ripple*empty {
		bins--
	}
	return float64(bins) * s.binWidth()
}

// shape describes the bands that a rate reaches, whatever the gain. The distance between two shapes
// is about their root mean square difference in dB. A first value says how uneven the bands are: it
// sets plain noise apart from a probe that came through a nearly flat response.
func shape(bands [bandCount]float32, rate int) []float32 {
	const dynamicRange = 40 // dB; further under the strongest band, only the recorder's noise shows
	levels := bands[:max(bandsAt(rate), 1)]
	highest := f32.Max(levels)
	f32.Clamp(levels, levels, highest-dynamicRange, highest)
	f32.AddScalar(levels, levels, -f32.Mean(levels))
	f32.Scale(levels, levels, 1/float32(math.Sqrt(float64(len(levels)))))
	return append([]float32{2 * log2(0.5+unevenness(levels))}, levels...)
}

// isUneven reports whether a shape is more than plain noise: its unevenness is over 1.5 dB.
func isUneven(shape []float32) bool { return shape[0] > 2 }

// unevenness returns how far levels whose mean is 0 lie from a straight line over the octaves.
// White, pink and brown noise lie on such a line.
func unevenness(levels []float32) float32 {
	octaves := slices.Clone(bandOctaves[:len(levels)])
	f32.AddScalar(octaves, octaves, -f32.Mean(octaves))
	f32.Normalize(octaves, octaves)
	slope := f32.DotProduct(levels, octaves)
	return float32(math.Sqrt(float64(max(f32.SumOfSquares(levels)-slope*slope, 0))))
}

// nearest returns the Euclidean distance from a point to the nearest of some others. Shapes at
// different rates are compared over the bands that both have.
func nearest(point []float32, others [][]float32) float32 {
	least := float32(math.MaxFloat32)
	for _, other := range others {
		n := min(len(point), len(other))
		least = min(least, f32.EuclideanDistance(point[:n], other[:n]))
	}
	return least
}
