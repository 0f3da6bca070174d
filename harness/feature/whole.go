package feature

import (
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
)

// A long signal's spectrum has too many bins to keep a weight for each. Over a run of
// bins that spans 1/pieceShare of its frequency, a triangle's side is all but straight,
// so the run's sum and first moment are all that the filters need.
const (
	pieceShare = 128
	maxPiece   = 1024
)

var ramp = func() (ramp [maxPiece]float32) {
	for i := range ramp {
		ramp[i] = float32(i)
	}
	return ramp
}()

// piece is a run of bins past an edge of the bank, over which the rise is a straight line.
type piece struct {
	edge, first, end int
	rise, slope      float64
}

func (b bank) pieces(fft int) (pieces []piece) {
	for edge := range len(b.edges) - 1 {
		for first, end := b.bins(edge, fft); first < end; {
			count := min(first/pieceShare+2, maxPiece, end-first)
			rise := b.rise(edge, first, fft)
			slope := (b.rise(edge, first+count-1, fft) - rise) / float64(max(count-1, 1))
			pieces = append(pieces, piece{edge, first, first + count, rise, slope})
			first += count
		}
	}
	return pieces
}

// wholeSignal takes each cut as a single frame.
type wholeSignal struct {
	settings FrontEnd
	bank     bank
	pieces   sync.Map // FFT size to []piece
}

// bands gives no frame for a cut so short that a filter would cover no bin.
func (w *wholeSignal) bands(samples []float32, lengths []int, use func(i int, bands Matrix)) {
	for i, n := range lengths {
		if w.bank.emptyFilters(kernel.FastSize(n)) > 0 {
			use(i, Matrix{})
		} else {
			use(i, Vector(w.analyse(samples[:n])))
		}
	}
}

func (f *FrontEnd) changesSamples() bool {
	return f.RemoveDC || f.Preemphasis != 0 || f.Window != "none"
}

func (w *wholeSignal) analyse(samples []float32) []float32 {
	f := &w.settings
	bands := make([]float32, f.Filters+1)
	changed := f.changesSamples()
	if changed {
		buffer := memory.Borrow(len(samples))
		defer buffer.Return()
		var mean float32
		if f.RemoveDC {
			mean = average(samples)
		}
		f32.AddScalar(buffer.Values, samples, -mean)
		samples = buffer.Values
	}
	if f.usesEnergy() {
		bands[f.Filters] = float32(sumInParts(samples, f32.SumOfSquares))
	}
	if changed {
		previous, share := samples[0], float32(f.Preemphasis)
		for i, x := range samples {
			samples[i], previous = x-share*previous, x
		}
		applyWindow(samples, f.Window, f.Periodic)
	}
	kernel.PowerSpectrum(samples, func(spectrum []float32, fft int) {
		if f.Spectrum == "magnitude" {
			f32.Sqrt(spectrum, spectrum)
		}
		w.filter(bands, spectrum, fft)
	})
	return bands
}

func (w *wholeSignal) filter(bands, spectrum []float32, fft int) {
	pieces, known := w.pieces.Load(fft)
	if !known {
		pieces, _ = w.pieces.LoadOrStore(fft, w.bank.pieces(fft))
	}
	peaks := make([]float64, len(w.bank.edges)) // the output of the filter that peaks at each edge
	for _, p := range pieces.([]piece) {
		run := spectrum[p.first:p.end]
		sum := float64(f32.Sum(run))
		rising := p.rise*sum + p.slope*float64(f32.DotProduct(run, ramp[:]))
		peaks[p.edge] += sum - rising
		peaks[p.edge+1] += rising
	}
	for j, gain := range w.bank.gains {
		bands[j] = float32(gain * peaks[j+1])
	}
}
