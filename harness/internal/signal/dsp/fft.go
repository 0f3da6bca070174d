// Package dsp filters and stretches sampled signals.
package dsp

import (
	"math/bits"
	"sync"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/kernel"
)

// FFT is a borrowed transform of real signals, for one goroutine.
type FFT struct{ *f32.STFTPlan }

// plans are kept by the logarithm of their size.
var plans [bits.UintSize]sync.Pool

// PowerOfTwo returns the least power of two from n on, and at least 2.
func PowerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 2)-1)) }

// BorrowFFT lends a transform of [PowerOfTwo](size) points.
func BorrowFFT(size int) FFT {
	size = PowerOfTwo(size)
	plan, found := plans[bits.Len(uint(size))].Get().(*f32.STFTPlan)
	if !found {
		plan, _ = f32.NewSTFTPlan(size) // it refuses only other sizes
	}
	return FFT{plan}
}

// Return ends the loan.
func (f FFT) Return() { plans[bits.Len(uint(f.NFFT()))].Put(f.STFTPlan) }

// From this size on, the library's reordering of samples misses the cache, and the kernel is up to four times faster.
const long = 1 << 15

// RFFT is the library's, for all the bins.
func (f FFT) RFFT(spectrum []complex64, samples, window []float32) {
	if f.NFFT() >= long && window == nil {
		kernel.Spectrum(spectrum[:f.NumBins()], samples)
		return
	}
	f.STFTPlan.RFFT(spectrum, samples, window)
}

// IRFFT is the library's, for all the samples.
func (f FFT) IRFFT(samples []float32, spectrum []complex64) {
	if f.NFFT() >= long {
		kernel.InverseSpectrum(samples[:f.NFFT()], spectrum)
		return
	}
	f.STFTPlan.IRFFT(samples, spectrum)
}

// Spectrum returns the unscaled bins of samples, which it pads with zeros, from 0 to half the rate.
func (f FFT) Spectrum(samples []float32) []complex64 {
	spectrum := make([]complex64, f.NumBins())
	f.RFFT(spectrum, samples, nil)
	return spectrum
}

// Samples is the inverse of [FFT.Spectrum].
func (f FFT) Samples(spectrum []complex64) []float32 {
	samples := make([]float32, f.NFFT())
	f.IRFFT(samples, spectrum)
	return samples
}

// Convolver filters one signal with any responses of one length, by overlap and save.
type Convolver struct {
	size, history, outputs int
	blocks                 [][]complex64
	memory                 *Memory
}

// NewConvolver transforms the signal, for responses of so many taps. All that it makes lies in the memory.
func NewConvolver(memory *Memory, signal []float32, taps int) Convolver {
	fft := BorrowFFT(max(1024, 4*(taps+1)))
	defer fft.Return()
	c := Convolver{size: fft.NFFT(), history: taps - 1, outputs: len(signal) - taps + 1, memory: memory}
	for from := 0; from < c.outputs; from += c.size - c.history {
		block := memory.Bins(fft.NumBins())
		fft.RFFT(block, signal[from:], nil)
		c.blocks = append(c.blocks, block)
	}
	return c
}

// Apply returns the outputs at which every tap meets the signal.
func (c Convolver) Apply(taps []float32) []float32 {
	fft := BorrowFFT(c.size)
	defer fft.Return()
	response, product, block := fft.Spectrum(taps), c.memory.Bins(fft.NumBins()), c.memory.Floats(c.size)
	out := c.memory.Floats(c.outputs)
	for i, spectrum := range c.blocks {
		c64.Mul(product, spectrum, response)
		fft.IRFFT(block, product)
		copy(out[i*(c.size-c.history):], block[c.history:])
	}
	return out
}
