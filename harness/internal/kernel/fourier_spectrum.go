package kernel

import "earmark/harness/internal/base/memory"

// Spectrum writes bins 0 to size/2 of the first size samples, unscaled and padded with zeros.
// The size, which is 2*(len(bins)-1), is a power of two from 4 on.
func Spectrum(bins []complex64, samples []float32) {
	size := 2 * (len(bins) - 1)
	longFFTOf(size).eachRun(samples[:min(len(samples), size)], func(first int, re, im []float32) {
		im = im[:len(re)]
		if first < size/2 {
			into := bins[first:][:len(re)]
			for i, x := range re {
				into[i] = complex(x, im[i])
			}
			return
		}
		for i, x := range re {
			bins[size-first-i] = complex(x, -im[i])
		}
	})
}

// InverseSpectrum is the inverse of [Spectrum], for all size samples. It goes by way of the Hartley transform,
// which is the real less the imaginary part of a spectrum, and is its own inverse.
func InverseSpectrum(samples []float32, bins []complex64) {
	size := len(samples)
	buffer := memory.Borrow(size)
	defer buffer.Return()
	hartley, scale := buffer.Values, 1/float32(size)
	hartley[0], hartley[size/2] = real(bins[0]), real(bins[size/2])
	for k := 1; k < size/2; k++ {
		hartley[k], hartley[size-k] = real(bins[k])-imag(bins[k]), real(bins[k])+imag(bins[k])
	}
	longFFTOf(size).eachRun(hartley, func(first int, re, im []float32) {
		im = im[:len(re)]
		for i, x := range re {
			samples[first+i], samples[(size-first-i)&(size-1)] = (x-im[i])*scale, (x+im[i])*scale
		}
	})
}

// eachRun passes on runs of neighbouring bins. Every bin or its mirror image is in one.
func (f *longFFT) eachRun(samples []float32, use func(first int, re, im []float32)) {
	f.transform(samples, sweepValues, func(group []float32, first int) {
		lines := min(f.lanes, f.height/2+1-first)
		for j, row := range f.across.rows {
			values := group[2*f.lanes*int(row):]
			use(first+j*f.height, values[:lines], values[f.lanes:][:lines])
		}
	})
}
