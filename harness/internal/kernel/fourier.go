package kernel

import (
	"math"
	"math/cmplx"
)

// These kernels run one Fourier transform in each SIMD lane. A row holds one value of
// every lane. A complex row is a row of real parts, then a row of imaginary parts.

const (
	// portableLanes makes a row long enough to be worth a call to the f32 library.
	portableLanes = 64
	// cachedValues is how many float32 a pass may touch without overflowing the L1 cache.
	cachedValues = 4096
)

func rowLanes() int {
	switch active {
	case avx512:
		return 16
	case avx2, neon:
		return 8
	}
	return portableLanes
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// root returns exp(-2πi k/n).
func root(k, n int) complex128 { return cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n)) }

// fft is a complex transform in place, of a size without prime factors above 5.
//
// It reads the input as a polynomial, and each pass splits a remainder modulo z^n - c
// into radix shorter ones. A whole block thus shares its twiddles, and the bins end up
// in a scrambled order.
type fft struct {
	passes []fftPass
	rows   []int32 // where each bin ends up
}

type fftPass struct {
	radix    int
	twiddles []complex64 // radix-1 for each block
}

func newFFT(size int) fft {
	var f fft
	bins := []int{0} // of each block, modulo the number of blocks
	for _, radix := range []int{5, 3, 4, 2} {
		for size%(len(bins)*radix) == 0 {
			pass, split := fftPass{radix: radix}, make([]int, 0, len(bins)*radix)
			for _, bin := range bins {
				split = append(split, bin)
				for j := 1; j < radix; j++ {
					split = append(split, bin+j*len(bins))
					pass.twiddles = append(pass.twiddles, complex64(root(j*bin, radix*len(bins))))
				}
			}
			f.passes, bins = append(f.passes, pass), split
		}
	}
	f.rows = make([]int32, size)
	for row, bin := range bins {
		f.rows[bin] = int32(row)
	}
	return f
}

// transform works on the first len(f.rows) complex rows of data.
func (f fft) transform(data []float32) {
	transformBlock(f.passes, 0, data[:2*rowLanes()*len(f.rows)])
}

// transformBlock goes depth first, until the block fits in the cache.
func transformBlock(passes []fftPass, block int, data []float32) {
	if len(passes) > 1 && len(data) > cachedValues {
		passes[0].run(data, block, 1)
		radix := passes[0].radix
		leg := len(data) / radix
		for k := range radix {
			transformBlock(passes[1:], block*radix+k, data[k*leg:][:leg])
		}
		return
	}
	blocks := 1
	for _, pass := range passes {
		pass.run(data, block*blocks, blocks)
		blocks *= pass.radix
	}
}

var radixKernels = [...]func(*float32, *complex64, int, int){2: radix2SIMD, 3: radix3SIMD, 4: radix4SIMD, 5: radix5SIMD}

func (p fftPass) run(data []float32, first, blocks int) {
	twiddles := p.twiddles[first*(p.radix-1) : (first+blocks)*(p.radix-1)]
	leg := len(data) / (blocks * p.radix)
	if active == portable {
		passPortable(data, twiddles, p.radix, leg)
		return
	}
	radixKernels[p.radix](&data[0], &twiddles[0], blocks, 4*leg)
}

// binPair holds the rows of bins k and -k, which together separate the spectra of a
// transform's real and imaginary input. The assembly knows its layout.
type binPair struct {
	row, mirror int32
	twiddle     complex64 // root(k, 2 size), for joining the spectra of even and odd samples
}

func (f fft) pairs(count int) []binPair {
	size, pairs := len(f.rows), make([]binPair, count)
	for k := range pairs {
		pairs[k] = binPair{f.rows[k%size], f.rows[(size-k%size)%size], complex64(root(k, 2*size))}
	}
	return pairs
}

// zeroExtended returns samples[start:start+len(spare)], with zeros beyond both ends. It
// copies into spare only if zeros are needed.
func zeroExtended(spare, samples []float32, start int) []float32 {
	end := start + len(spare)
	if start >= 0 && end <= len(samples) {
		return samples[start:end]
	}
	clear(spare)
	if end > 0 && start < len(samples) {
		copy(spare[max(-start, 0):], samples[max(start, 0):])
	}
	return spare
}
