package feature

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

// Framing is the first stages of a preset, which cut a take into frames and compute their spectra.
type Framing struct {
	Frame       Span    `key:"frame" default:"25ms" help:"The length of a frame: a time (25ms), a count (2048 samples), or whole for one spectrum of the whole signal."`
	Hop         Span    `key:"hop" default:"10ms" help:"The step from one frame to the next: a time (10ms), a count (512 samples) or a share of the frame (50%)."`
	Align       string  `key:"align" default:"start" oneof:"start fft centre" help:"Where the first frame lies: at the first sample, as in HTK; in the middle of the first FFT's span, as with librosa's center=False; or centred on the first sample, with zeros beyond both ends."`
	RemoveDC    bool    `key:"remove_dc" help:"Subtract each frame's mean from its samples."`
	Preemphasis float64 `key:"preemphasis" min:"0" max:"1" help:"Subtract from each sample this share of the previous one, within each frame. This strengthens high frequencies."`
	Window      string  `key:"window" default:"hamming" oneof:"none hamming hann blackman" help:"The window function that each frame is multiplied by."`
	Periodic    bool    `key:"periodic" help:"Use the periodic form of the window, as SciPy and librosa do, not the symmetric one."`
	FFT         int     `key:"fft" min:"0" max:"262144" unit:"samples" help:"The size of the FFT, a power of two. With 0, it is the smallest that holds a frame."`
}

func (f Framing) check() error {
	switch {
	case f.Frame.Percent != 0:
		return setting.Errorf("frame",
			"cannot be a share; give a time such as 25ms, a count such as 2048 samples, or whole")
	case f.Hop.whole():
		return setting.Errorf("hop", "cannot be whole; for one spectrum of the whole signal, set frame: whole")
	case f.FFT != 0 && (f.FFT < kernel.LeastFFT || bits.OnesCount(uint(f.FFT)) != 1):
		return setting.Errorf("fft", "%d is not a power of two from %d on; use %d",
			f.FFT, kernel.LeastFFT, fftFor(f.FFT))
	}
	return nil
}

// checkFrames is for a preset that cannot take the whole signal as one frame.
func (f Framing) checkFrames() error {
	if f.Frame.whole() {
		return setting.Errorf("frame", "cannot be whole with this preset; give a time such as 25ms, and set pool")
	}
	return f.check()
}

// framer is a framing at one rate, in samples. Presets with equal ones have the same spectra.
type framer struct {
	frame, hop, fft    int
	start              int // the first sample of frame 0, which may be negative
	least              int // samples that make one frame
	window             string
	periodic, removeDC bool
	preemphasis        float32
}

// at leaves room in the FFT for so many zeros after a frame.
func (f Framing) at(rate, zeros int) (framer, error) {
	frame := f.Frame.samples(rate, 0)
	hop, fft := f.Hop.samples(rate, frame), cmp.Or(f.FFT, fftFor(frame+zeros))
	switch leastHop := (rate + maxFramesPerSecond - 1) / maxFramesPerSecond; {
	case frame < 2 || frame > maxFFT:
		return framer{}, setting.Errorf("frame", "%v is %d samples at %d Hz; choose from 2 to %d samples, or whole",
			f.Frame, frame, rate, maxFFT)
	case hop < leastHop || hop > maxFFT:
		return framer{}, setting.Errorf("hop", "%v is %d samples at %d Hz; choose from %d to %d samples", f.Hop, hop,
			rate, leastHop, maxFFT)
	case fft < frame+zeros:
		return framer{}, setting.Errorf("fft", "%d is too small for a frame, which has %d samples at %d Hz; "+
			"leave it out, or use %d", fft, frame, rate, fftFor(frame+zeros))
	}
	r := framer{
		frame: frame, hop: hop, fft: fft, least: frame,
		window: f.Window, periodic: f.Periodic, removeDC: f.RemoveDC, preemphasis: float32(f.Preemphasis),
	}
	switch f.Align {
	case "fft":
		r.start, r.least = (fft-frame)/2, fft
	case "centre":
		r.start, r.least = (fft-frame)/2-fft/2, 0
	}
	return r, nil
}

func (r framer) framing() kernel.Framing {
	return kernel.Framing{
		Window: newWindow(r.frame, r.window, r.periodic), Hop: r.hop, FFT: r.fft,
		RemoveMean: r.removeDC, Preemphasis: r.preemphasis,
	}
}

// count returns how many frames n samples give, if the first frame needs least samples.
func (r framer) count(n, least int) int {
	if n < least {
		return 0
	}
	return (n-least)/r.hop + 1
}

// cosineWindows holds a, b and c of a - b cos x + c cos 2x.
var cosineWindows = map[string][3]float64{
	"none":     {1, 0, 0},
	"hamming":  {0.54, 0.46, 0},
	"hann":     {0.5, 0.5, 0},
	"blackman": {0.42, 0.5, 0.08},
}

// applyWindow tapers the samples in place.
func applyWindow(samples []float32, name string, periodic bool) {
	period := len(samples) - 1
	if period < 1 {
		return
	}
	if periodic {
		period++
	}
	// Turning a phasor is many times faster than a cosine for each sample of a whole take.
	terms, phasor, step := cosineWindows[name], complex128(1), cmplx.Rect(1, 2*math.Pi/float64(period))
	for i := range samples {
		cos := real(phasor)
		samples[i] *= float32(terms[0] - terms[1]*cos + terms[2]*(2*cos*cos-1))
		phasor *= step
	}
}

func newWindow(length int, name string, periodic bool) []float32 {
	window := slices.Repeat([]float32{1}, length)
	applyWindow(window, name, periodic)
	return window
}
