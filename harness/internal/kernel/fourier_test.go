package kernel

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
)

// onEachPath is kerneltest.EachPath, which this package's own tests cannot import.
func onEachPath(t *testing.T, body func(t *testing.T)) {
	for _, path := range Paths() {
		previous := Use(path)
		t.Run(string(path), body)
		Use(previous)
	}
}

func whiteNoise(n int) []float32 {
	random, samples := rand.New(rand.NewPCG(3, uint64(n))), make([]float32, n)
	for i := range samples {
		samples[i] = float32(random.NormFloat64())
	}
	return samples
}

// exactModuli is gonum's transform, in float64.
func exactModuli(padded []float64) (moduli []float64) {
	for _, z := range fourier.NewFFT(len(padded)).Coefficients(nil, padded) {
		moduli = append(moduli, cmplx.Abs(z))
	}
	return moduli
}

func TestSpectrumMatchesFloat64AndIsInverted(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		for size := 4; size <= 1<<16; size *= 2 {
			for _, n := range []int{size / 3, size, size + 5} {
				samples, padded := whiteNoise(n), make([]float64, size)
				for i := range min(n, size) {
					padded[i] = float64(samples[i])
				}
				bins, back := make([]complex64, size/2+1), make([]float32, size)
				Spectrum(bins, samples)
				for k, want := range fourier.NewFFT(size).Coefficients(nil, padded) {
					if !(cmplx.Abs(complex128(bins[k])-want) < 2e-6*math.Sqrt(float64(size))) {
						t.Fatalf("%d samples in %d: bin %d is %v, want %v", n, size, k, bins[k], want)
					}
				}
				InverseSpectrum(back, bins)
				for i, want := range padded {
					if !(math.Abs(float64(back[i])-want) < 3e-6) {
						t.Fatalf("%d samples in %d: sample %d comes back as %v, want %v", n, size, i, back[i], want)
					}
				}
			}
		}
	})
}

func TestFastSize(t *testing.T) {
	// From scipy.fft.next_fast_len(n, real=True).
	for n, want := range map[int]int{
		1: 1, 7: 8, 2205: 2250, 22050: 22500, 44100: 45000, 50001: 50625, 661500: 663552, 1014301: 1024000,
	} {
		if got := FastSize(n); got != want {
			t.Errorf("FastSize(%d) = %d, want %d", n, got, want)
		}
	}
}

func TestPowerSpectrumMatchesFloat64(t *testing.T) {
	lengths := []int{2205, 3125, 6561, 16384, 22050, 50001, 80021}
	for n := 1; n < 1200; n = FastSize(n) + 1 {
		lengths = append(lengths, n)
	}
	onEachPath(t, func(t *testing.T) {
		for _, n := range lengths {
			samples := whiteNoise(n)
			PowerSpectrum(samples, func(power []float32, size int) {
				padded := make([]float64, size)
				for i, x := range samples {
					padded[i] = float64(x)
				}
				for bin, want := range exactModuli(padded) {
					if got := math.Sqrt(float64(power[bin])); !(math.Abs(got-want) < 2e-6*math.Sqrt(float64(n))) {
						t.Fatalf("%d samples, bin %d: got %g, want %g", n, bin, got, want)
					}
				}
			})
		}
	})
}

func TestSweepsGiveTheSameSpectrum(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		samples := whiteNoise(150_000)
		PowerSpectrum(samples, func(want []float32, size int) {
			f, got := newLongFFT(size), make([]float32, size)
			f.power(got, samples, 1)
			if !slices.Equal(got[f.lanes:][:len(want)], want) {
				t.Error("the spectra differ")
			}
		})
	})
}

// exactFrame returns the spectrum and the energy of the frame that begins at samples[start].
func exactFrame(f Framing, samples []float32, start int) (spectrum []float64, energy float64) {
	frame, mean := make([]float64, f.FFT), 0.0
	for i := range f.Window {
		if at := start + i; at >= 0 && at < len(samples) {
			frame[i] = float64(samples[at])
		}
		if f.RemoveMean {
			mean += frame[i] / float64(len(f.Window))
		}
	}
	for i := len(f.Window) - 1; i >= 0; i-- {
		x, before := frame[i]-mean, frame[max(i-1, 0)]-mean
		energy += x * x
		frame[i] = (x - float64(f.Preemphasis)*before) * float64(f.Window[i])
	}
	spectrum = exactModuli(frame)
	if !f.Magnitude {
		for bin := range spectrum {
			spectrum[bin] *= spectrum[bin]
		}
	}
	return spectrum, energy
}

func TestAnalyserMatchesFloat64(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		for _, f := range []Framing{
			{Window: whiteNoise(400), Hop: 160, FFT: 512, Preemphasis: 0.97, Magnitude: true},
			{Window: whiteNoise(1102), Hop: 441, FFT: 2048, RemoveMean: true, Preemphasis: 0.5},
			{Window: whiteNoise(1024), Hop: 3000, FFT: 1024, RemoveMean: true},
			{Window: whiteNoise(3), Hop: 1, FFT: LeastFFT},
		} {
			t.Run(fmt.Sprint(f.FFT), func(t *testing.T) { checkAnalyser(t, f) })
		}
	})
}

func checkAnalyser(t *testing.T, f Framing) {
	const frames, start = 37, -2
	samples := whiteNoise(35 * f.Hop) // so that the last frames reach past the end
	filters := []Filter{
		{0, []float32{1}},
		{f.FFT / 2, []float32{1}},
		{2, []float32{1, 2, 3, 2, 1}},
		{0, slices.Repeat([]float32{0.1}, f.FFT/2+1)},
	}
	analyser, got := NewAnalyser(f, filters), make([]float32, Stride(frames)*(len(filters)+1))
	analyser.Bands(got, samples, start, frames)
	check := func(what string, got, want float64) {
		if !(math.Abs(got-want) <= 2e-5*(want+1)) {
			t.Errorf("%s: got %g, want %g", what, got, want)
		}
	}
	mean := make([]float64, f.FFT/2+1)
	for frame := range frames {
		spectrum, energy := exactFrame(f, samples, start+frame*f.Hop)
		check("energy", float64(got[len(filters)*Stride(frames)+frame]), energy)
		for j, filter := range filters {
			want := 0.0
			for i, weight := range filter.Weights {
				want += float64(weight) * spectrum[filter.First+i]
			}
			check("filter", float64(got[j*Stride(frames)+frame]), want)
		}
		spectrum, _ = exactFrame(f, samples, frame*f.Hop)
		for bin, x := range spectrum {
			mean[bin] += x / frames
		}
	}
	for bin, x := range analyser.MeanSpectrum(samples, frames) {
		check("mean", x, mean[bin])
	}
}
