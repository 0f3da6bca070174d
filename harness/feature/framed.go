package feature

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

// framer cuts a take into frames and filters their spectra.
type framer struct {
	analyser   *kernel.Analyser
	filters    int
	frame, hop int
	start      int // the first sample of frame 0, which may be negative
	least      int // samples that make one frame
}

func (f *FrontEnd) framer(rate int, b bank) (framer, error) {
	frame := f.Frame.samples(rate, 0)
	hop, fft := f.Hop.samples(rate, frame), cmp.Or(f.FFT, fftFor(frame))
	switch leastHop := (rate + maxFramesPerSecond - 1) / maxFramesPerSecond; {
	case frame < 2 || frame > maxFFT:
		return framer{}, setting.Errorf("frame", "%v is %d samples at %d Hz; choose from 2 to %d samples, or whole",
			f.Frame, frame, rate, maxFFT)
	case hop < leastHop || hop > maxFFT:
		return framer{}, setting.Errorf("hop", "%v is %d samples at %d Hz; choose from %d to %d samples", f.Hop, hop,
			rate, leastHop, maxFFT)
	case fft < frame:
		return framer{}, setting.Errorf("fft", "%d is smaller than a frame, which has %d samples at %d Hz; "+
			"leave it out, or use %d", fft, frame, rate, fftFor(frame))
	case b.emptyFilters(fft) > 0:
		return framer{}, emptyFiltersError(b, fft, rate)
	}
	framing := kernel.Framing{
		Window: newWindow(frame, f.Window, f.Periodic), Hop: hop, FFT: fft,
		RemoveMean: f.RemoveDC, Preemphasis: float32(f.Preemphasis), Magnitude: f.Spectrum == "magnitude",
	}
	analyser := kernel.NewAnalyser(framing, b.filters(fft))
	r := framer{analyser: analyser, filters: f.Filters, frame: frame, hop: hop, least: frame}
	switch f.Align {
	case "fft":
		r.start, r.least = (fft-frame)/2, fft
	case "centre":
		r.start, r.least = (fft-frame)/2-fft/2, 0
	}
	return r, nil
}

func emptyFiltersError(b bank, fft, rate int) error {
	remedy := "lower filters, or widen the range from low to high"
	for larger := 2 * fft; larger <= maxFFT; larger *= 2 {
		if b.emptyFilters(larger) == 0 {
			remedy = fmt.Sprintf("set fft: %d or lower filters", larger)
			break
		}
	}
	return setting.Errorf("filters", "%d of the %d filters would cover no bin of an FFT of %d at %d Hz; %s",
		b.emptyFilters(fft), len(b.gains), fft, rate, remedy)
}

// count returns how many frames n samples give, if the first frame needs least samples.
func (r framer) count(n, least int) int {
	if n < least {
		return 0
	}
	return (n-least)/r.hop + 1
}

// bands analyses the longest cut. A shorter one shares those of its frames that end within it.
func (r framer) bands(samples []float32, lengths []int, use func(i int, bands Matrix)) {
	longest := slices.Max(lengths)
	all := r.count(longest, r.least)
	shared := r.analyse(samples[:longest], 0, all)
	defer shared.Return()
	for i, n := range lengths {
		frames := r.count(n, r.least)
		within := min(frames, r.count(n, r.start+r.frame))
		bands, buffer := borrowMatrix(frames, r.filters+1)
		copyFrames(bands, 0, within, shared.Values, kernel.Stride(all))
		if rest := frames - within; rest > 0 {
			tail := r.analyse(samples[:n], within, rest)
			copyFrames(bands, within, rest, tail.Values, kernel.Stride(rest))
			tail.Return()
		}
		use(i, bands)
		buffer.Return()
	}
}

func (r framer) analyse(samples []float32, first, frames int) *memory.Buffer {
	columns := memory.Borrow(kernel.Stride(frames) * (r.filters + 1))
	r.analyser.Bands(columns.Values, samples, r.start+first*r.hop, frames)
	return columns
}

func copyFrames(dst Matrix, first, frames int, columns []float32, stride int) {
	for j := range dst.Width {
		copy(dst.Column(j)[first:], columns[j*stride:][:frames])
	}
}

func borrowMatrix(frames, width int) (Matrix, *memory.Buffer) {
	buffer := memory.Borrow(frames * width)
	return Matrix{Frames: frames, Width: width, Data: buffer.Values}, buffer
}
