package kernel

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
)

// LeastFFT is the smallest [Framing.FFT].
const LeastFFT = 16

// Framing says how samples become short-time spectra.
type Framing struct {
	Window      []float32 // as long as a frame
	Hop         int
	FFT         int     // a power of two that holds a frame; zeros follow the frame
	RemoveMean  bool    // of each frame, before all else
	Preemphasis float32 // within each frame, whose first sample stands in for the one before it
	Magnitude   bool    // instead of its square
}

// Filter weighs consecutive bins of a spectrum, at least one.
type Filter struct {
	First   int
	Weights []float32
}

// Analyser applies a framing and a filter bank. A frame's results depend on its own
// samples alone, to the last bit. It is safe for concurrent use.
type Analyser struct {
	framing Framing
	filters []Filter

	half          fft // of even and odd samples, as real and imaginary parts
	pairs         []binPair
	window        []float32 // halved, because the fold kernel doubles its results; a multiple of four long
	bank, average rowWeights

	plans sync.Pool // of *f32.STFTPlan, for the portable path
}

// NewAnalyser does the set-up. The FFT is not scaled.
func NewAnalyser(framing Framing, filters []Filter) *Analyser {
	n := len(framing.Window)
	if framing.FFT < max(n, LeastFFT) || framing.FFT&(framing.FFT-1) != 0 || n == 0 || framing.Hop < 1 {
		panic("kernel: impossible framing")
	}
	a := &Analyser{framing: framing, filters: filters, half: newFFT(framing.FFT / 2)}
	a.pairs = a.half.pairs(framing.FFT/4 + 1)
	a.window = make([]float32, roundUp(n, 4))
	f32.Scale(a.window, framing.Window, 0.5)
	for _, filter := range filters {
		if filter.First < 0 || len(filter.Weights) == 0 || filter.First+len(filter.Weights) > a.bins() {
			panic("kernel: a filter lies outside the spectrum")
		}
		a.bank.add(filter)
	}
	a.average.add(Filter{0, slices.Repeat([]float32{1 / float32(n)}, n)})
	a.plans.New = func() any {
		plan, _ := f32.NewSTFTPlan(framing.FFT) // refuses only what is no power of two
		return plan
	}
	return a
}

func (a *Analyser) bins() int { return a.framing.FFT/2 + 1 }

// Bands analyses frames that begin at samples[start], with zeros beyond both ends of the
// samples. It writes one column for each filter, then one of the frames' energies before
// pre-emphasis and window. Columns lie Stride(frames) apart.
func (a *Analyser) Bands(dst, samples []float32, start, frames int) {
	stride := Stride(frames)
	dst = dst[:stride*(len(a.filters)+1)]
	a.EachBatch(samples, start, frames, func(frame int, spectra, energies []float32) {
		a.Filter(dst[frame:], stride, spectra)
		copy(dst[len(a.filters)*stride+frame:], energies)
	})
}

// Filter weighs a batch's spectra, and writes a row for each filter. Rows lie stride apart.
func (a *Analyser) Filter(dst []float32, stride int, spectra []float32) {
	if active == portable {
		for j, filter := range a.filters {
			dst[j*stride] = f32.DotProduct(filter.Weights, spectra[filter.First:])
		}
		return
	}
	lanes := rowLanes()
	a.bank.weigh(dst[:(len(a.filters)-1)*stride+lanes], stride, spectra[:(a.bins()+3)*lanes])
}

// MeanSpectrum returns bins 0 to FFT/2, averaged over frames that begin at samples[0].
func (a *Analyser) MeanSpectrum(samples []float32, frames int) []float64 {
	const run = 256 // frames that are summed in float32
	lanes := batchLanes()
	buffer := memory.Borrow(a.bins() * lanes)
	defer buffer.Return()
	mean, sums := make([]float64, a.bins()), buffer.Values
	clear(sums)
	a.EachBatch(samples, 0, frames, func(frame int, spectra, _ []float32) {
		if left := frames - frame; left < lanes {
			for bin := range mean {
				clear(spectra[bin*lanes+left : (bin+1)*lanes])
			}
		}
		f32.Add(sums, sums, spectra)
		if done := frame + lanes; done%run == 0 || done >= frames {
			for bin := range mean {
				mean[bin] += float64(f32.Sum(sums[bin*lanes:][:lanes])) / float64(frames)
			}
			clear(sums)
		}
	})
	return mean
}

// batchLanes is how many frames are analysed at once. The portable path uses the f32
// library's FFT, which vectorises within a frame.
func batchLanes() int {
	if active == portable {
		return 1
	}
	return rowLanes()
}

// EachBatch calls use for each batch of frames, with the number of its first frame, a row for each
// bin and three of zeros, and a row of energies. The rows are valid only during the call.
func (a *Analyser) EachBatch(samples []float32, start, frames int, use func(frame int, spectra, energies []float32)) {
	lanes, hop := batchLanes(), a.framing.Hop
	rows := a.framing.FFT + a.bins() + 4
	buffer := memory.Borrow(rows*lanes + (lanes-1)*hop + len(a.window))
	defer buffer.Return()
	work, spectra := buffer.Values[:a.framing.FFT*lanes], buffer.Values[a.framing.FFT*lanes:(rows-1)*lanes]
	energies, spare := buffer.Values[(rows-1)*lanes:rows*lanes], buffer.Values[rows*lanes:]
	clear(spectra) // the bank reads up to three rows past the last bin
	analyse := a.analyseSIMD
	if active == portable {
		analyse = a.analysePortable
	}
	for frame := 0; frame < frames; frame += lanes {
		analyse(spectra, energies, work, zeroExtended(spare, samples, start+frame*hop))
		if a.framing.Magnitude {
			f32.Sqrt(spectra, spectra)
		}
		use(frame, spectra, energies)
	}
}

func (a *Analyser) analyseSIMD(spectra, energies, work, samples []float32) {
	lanes, rows := len(energies), len(a.window)
	toRows(work, lanes, samples, a.framing.Hop, rows)
	var mean [16]float32
	if a.framing.RemoveMean {
		a.average.weigh(mean[:], 0, work)
	}
	for row := len(a.framing.Window); row < rows; row++ {
		copy(work[row*lanes:], mean[:lanes]) // so that it adds no energy
	}
	clear(work[rows*lanes:])
	taperSIMD(&work[0], &a.window[0], rows, &mean[0], &a.framing.Preemphasis, &energies[0])
	a.half.transform(work)
	foldSIMD(&spectra[0], &work[0], &a.pairs[0].row, a.framing.FFT/2)
}

func (a *Analyser) analysePortable(spectra, energies, work, samples []float32) {
	n := len(a.framing.Window)
	frame, mean := samples[:n], float32(0)
	if a.framing.RemoveMean {
		mean = f32.Mean(frame)
	}
	f32.AddScalar(work, frame, -mean)
	energies[0] = f32.SumOfSquares(work[:n])
	if k := a.framing.Preemphasis; k != 0 {
		work[0] *= 1 - k
		f32.AddScaled(work[1:n], -k, frame)
		f32.AddScalar(work[1:n], work[1:n], k*mean)
	}
	f32.Mul(work, work, a.framing.Window)
	clear(work[n:])
	plan := a.plans.Get().(*f32.STFTPlan)
	plan.STFTPowerInto(spectra, work, nil, len(work), f32.NoPad)
	a.plans.Put(plan)
}

// rowWeights holds filters for the assembly, each padded with zeros to a multiple of four.
type rowWeights struct {
	spans   []rowSpan
	weights []float32
}

type rowSpan struct {
	first int32
	count int64
}

func (w *rowWeights) add(filter Filter) {
	padded := make([]float32, roundUp(len(filter.Weights), 4))
	copy(padded, filter.Weights)
	w.spans = append(w.spans, rowSpan{int32(filter.First), int64(len(padded))})
	w.weights = append(w.weights, padded...)
}

// weigh writes one row for each filter.
func (w *rowWeights) weigh(dst []float32, stride int, rows []float32) {
	weighRowsSIMD(&dst[0], 4*stride, &rows[0], &w.weights[0], &w.spans[0].first, len(w.spans))
}
