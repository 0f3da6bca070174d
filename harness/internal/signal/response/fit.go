package response

import (
	"math"
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"

	"earmark/harness/internal/signal/dsp"
)

const (
	// mostRefinements follow the first fit, each with the noise that the one before left.
	mostRefinements = 4
	// rounding is the share of the mean precision below which the arithmetic knows nothing.
	rounding = 1e-11
	// vagueness is how far a response's power may be expected to exceed the ratio of the take's to the
	// probe's. It only matters in bands that the probe leaves empty.
	vagueness = 1000
	// leastChange is the share of the evidence that a change of the span must bring.
	leastChange = 0.02
	// blockSize is the number of samples to which the ends of the span are found.
	blockSize = 16
)

// fit is an impulse response on its way to explaining a view.
type fit struct {
	*view
	filter    dsp.Convolver // of the source
	impulse   []float32
	predicted []float32 // the take, by the impulse response
	diagonals []float64 // the sums along the diagonals of the inverse of the normal equations
}

// newFit takes the noise to be steady. Otherwise silence, which a response of 0 explains so well, could win.
func newFit(v *view) *fit {
	f := &fit{view: v, filter: dsp.NewConvolver(v.memory, v.source, v.taps), impulse: make([]float32, v.taps)}
	f.weigh(v.recorded, steady)
	f.improve(v.recorded)
	f.predicted = f.filter.Apply(f.impulse)
	return f
}

// improve solves the weighted normal equations for what a residual still holds of the probe. It returns
// the squared size of its step, in units of the error that noise leaves.
func (f *fit) improve(residual [][]complex64) (step float64) {
	cross, product := make([]complex64, f.Bins()), make([]complex64, f.Bins())
	precision := make([]float32, f.Bins())
	for m, weights := range f.weights {
		c64.MulConj(product, residual[m], f.emitted[m])
		c64.MulReal(product, product, weights)
		c64.Add(cross, cross, product)
		f32.MulAdd(precision, weights, f.emittedPower[m])
	}
	c64.FromReal(product, precision)
	row, correlation := f.lags(product)[:f.taps], f.lags(cross)

	prior := float64(f32.SumOfSquares(f.source)) / (vagueness*float64(f32.SumOfSquares(f.sound)) + tiny)
	ridge := prior*float64(f.taps)*f.unit() + rounding*row[0]
	row[0] += ridge
	b := make([]float64, f.taps)
	for i, tap := range f.impulse {
		b[i] = correlation[(i-f.lead+f.frame)%f.frame] - ridge*float64(tap)
	}
	var change []float64
	change, f.diagonals = solveToeplitz(row, b)
	for i := range change {
		f.impulse[i] += float32(change[i])
	}
	return f64.DotProduct(change, b) / f.unit() / float64(f.taps)
}

// unit turns the inverse of the normal equations into the taps' covariance. It allows for the noise
// that the fit has taken up, which the residual lacks.
func (f *fit) unit() float64 {
	return overlap / float64(f.frame) * float64(f.span.length()) / float64(f.span.length()-f.taps)
}

// lags is the inverse transform in float64: the precisions of two bands can lie 100 dB apart.
func (f *fit) lags(spectrum []complex64) []float64 {
	plan := f.precise.Get().(*f64.STFTPlan)
	defer f.precise.Put(plan)
	wide, lags := make([]complex128, len(spectrum)), make([]float64, f.frame)
	for k, value := range spectrum {
		wide[k] = complex128(value)
	}
	plan.IRFFT(lags, wide)
	return lags
}

// variances returns that of the response's error in each bin.
func (f *fit) variances() []float64 {
	plan := f.precise.Get().(*f64.STFTPlan)
	defer f.precise.Put(plan)
	lags, spectrum := make([]float64, f.frame), make([]complex128, f.Bins())
	for lag, sum := range f.diagonals {
		lags[lag], lags[(f.frame-lag)%f.frame] = sum, sum
	}
	plan.RFFT(spectrum, lags, nil)
	variances := make([]float64, f.Bins())
	for k, value := range spectrum {
		variances[k] = f.unit() * max(real(value), rounding*lags[0])
	}
	return variances
}

// heard returns the part of a wider span in which the take is nearer to the fit's prediction than to silence.
func (f *fit) heard(wider span) span {
	predicted := f.predicted
	if wider != f.span {
		predicted = dsp.NewConvolver(f.memory, f.sourceOf(wider), f.taps).Apply(f.impulse)
	}
	evidence := f.memory.Floats(len(predicted))
	f32.Scale(evidence, predicted, -0.5)
	f32.Add(evidence, evidence, f.take[wider.from:])
	f32.Mul(evidence, evidence, predicted)

	// Kadane's search for the run of blocks with the greatest sum.
	var blocks []float64
	var best, run span
	var most, sum float64
	for block := range slices.Chunk(evidence, blockSize) {
		if sum <= 0 {
			run.from, sum = len(blocks), 0
		}
		blocks = append(blocks, float64(f32.Sum(block)))
		sum += blocks[len(blocks)-1]
		if sum > most {
			best, most = span{run.from, len(blocks)}, sum
		}
	}
	// The change must be worth another fit, and more than noise would bring.
	present := span{(f.span.from - wider.from) / blockSize, (f.span.to - wider.from + blockSize - 1) / blockSize}
	var gain, variance float64
	for i, block := range blocks {
		if best.holds(i) != present.holds(i) {
			variance += block * block
		}
		if present.holds(i) {
			gain -= block
		}
	}
	gain += most
	if gain <= max(leastChange*most, 3*math.Sqrt(variance)) {
		return f.span
	}
	return span{wider.from + best.from*blockSize, wider.from + best.to*blockSize}.within(wider)
}

// finish refines the fit until its steps are smaller than its errors.
func (f *fit) finish() *Response {
	residual := f.recorded // which is not needed again
	var snr float64
	for range mostRefinements {
		signal := float64(f32.SumOfSquares(f.predicted))
		f32.Sub(f.predicted, f.sound, f.predicted)
		snr = 10 * math.Log10((signal+tiny)/(float64(f32.SumOfSquares(f.predicted))+tiny))
		f.weigh(f.spectra(residual, f.predicted), trusting)
		if f.improve(residual) < 1 {
			break
		}
		f.predicted = f.filter.Apply(f.impulse)
	}
	fft := dsp.BorrowFFT(f.frame)
	defer fft.Return()
	r := &Response{
		From: f.span.from, To: f.span.to, SNR: snr, Drift: f.clock.drift, gate: f.gate, taps: f.taps,
		spectrum: fft.Spectrum(f.impulse), variance: f.variances(), emitted: make([]float32, f.Bins()),
	}
	for _, row := range f.emittedPower {
		f32.Add(r.emitted, r.emitted, row)
	}
	return r
}
