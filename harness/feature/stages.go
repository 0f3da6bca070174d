package feature

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
)

// stages are the work of one of earmark's own presets, at one rate. Spectra are computed once for all
// presets with the same frames, and measured once for all lengths. Only finish is redone for each length.
type stages struct {
	preset   Method
	dynamics Dynamics
	width    int  // of the features
	averaged bool // they are one vector

	frames  framer
	columns int                                       // that are measured in a frame
	measure func(dst []float32, stride int, b *batch) // writes a row of the batch's frames for each
	whole   *wholeSignal                              // in place of those three, for frame: whole

	// finish is given the columns and then the frames' energies, and may overwrite them.
	finish func(measured Matrix) Matrix
}

type staged interface {
	stages(rate int) (stages, error)
}

// batch is the spectra of a few frames that follow each other: a row of lanes values for each bin.
type batch struct {
	power   []float32
	lanes   int
	samples []float32 // all that the frames are cut from
	start   int       // where the first frame lies in them
	roots   []float32 // empty until they are asked for
}

func (b *batch) magnitudes() []float32 {
	if len(b.roots) == 0 {
		b.roots = b.roots[:len(b.power)]
		f32.Sqrt(b.roots, b.power)
	}
	return b.roots
}

func extractorOf(preset staged, rate int) (Extractor, error) {
	s, err := preset.stages(rate)
	if err != nil {
		return nil, err
	}
	group := newSharing(s)
	return func(samples []float32, lengths []int) []Matrix { return group.extract(samples, lengths)[0] }, nil
}

// sharing is presets with the same frames, or one that takes the whole signal.
type sharing struct {
	framer
	presets  []stages
	analyser *kernel.Analyser
	columns  int // of them all
}

func newSharing(first stages) *sharing {
	g := &sharing{framer: first.frames}
	if first.whole == nil {
		g.analyser = kernel.NewAnalyser(g.framing(), nil)
	}
	g.add(first)
	return g
}

func (g *sharing) add(s stages) { g.presets, g.columns = append(g.presets, s), g.columns+s.columns }

// extract returns each preset's features for each length. A cut that holds only zeros gives no frames.
func (g *sharing) extract(samples []float32, lengths []int) [][]Matrix {
	features := make([][]Matrix, len(g.presets))
	for p, s := range g.presets {
		features[p] = slices.Repeat([]Matrix{{Width: s.width}}, len(lengths))
	}
	sound := slices.IndexFunc(samples, func(x float32) bool { return x != 0 })
	if sound < 0 || len(lengths) == 0 {
		return features
	}
	finish := func(p, i int, measured Matrix) {
		if lengths[i] > sound && measured.Frames > 0 {
			features[p][i] = g.presets[p].finish(measured)
		}
	}
	if whole := g.presets[0].whole; whole != nil {
		whole.bands(samples, lengths, func(i int, bands Matrix) { finish(0, i, bands) })
	} else {
		g.measureCuts(samples, lengths, finish)
	}
	return features
}

// measureCuts analyses the longest cut. A shorter one shares those of its frames that end within it.
func (g *sharing) measureCuts(samples []float32, lengths []int, use func(preset, i int, measured Matrix)) {
	longest := slices.Max(lengths)
	all := g.count(longest, g.least)
	shared := g.measure(samples[:longest], 0, all)
	defer shared.Return()
	for i, n := range lengths {
		frames := g.count(n, g.least)
		within := frames
		if n < longest {
			within = min(frames, g.count(n, g.start+g.frame))
		}
		tail := g.measure(samples[:n], within, frames-within)
		copyColumn := func(dst []float32, column int) {
			copy(dst[:within], shared.Values[column*kernel.Stride(all):])
			copy(dst[within:], tail.Values[column*kernel.Stride(frames-within):])
		}
		first := 0
		for p, s := range g.presets {
			buffer := memory.Borrow(frames * (s.columns + 1))
			measured := Matrix{Frames: frames, Width: s.columns + 1, Data: buffer.Values}
			for j := range s.columns {
				copyColumn(measured.Column(j), first+j)
			}
			copyColumn(measured.Column(s.columns), g.columns)
			use(p, i, measured)
			buffer.Return()
			first += s.columns
		}
		tail.Return()
	}
}

// measure returns every preset's columns and then the energies, which lie [kernel.Stride] apart.
func (g *sharing) measure(samples []float32, first, frames int) *memory.Buffer {
	stride := kernel.Stride(frames)
	columns := memory.Borrow(stride * (g.columns + 1))
	if frames == 0 {
		return columns
	}
	roots := memory.Borrow((g.fft/2 + 4) * kernel.Stride(1))
	defer roots.Return()
	var b batch
	start := g.start + first*g.hop
	g.analyser.EachBatch(samples, start, frames, func(frame int, power, energies []float32) {
		b = batch{power, len(energies), samples, start + frame*g.hop, roots.Values[:0]}
		at := frame
		for _, s := range g.presets {
			s.measure(columns.Values[at:], stride, &b)
			at += s.columns * stride
		}
		copy(columns.Values[at:], energies)
	})
	return columns
}
