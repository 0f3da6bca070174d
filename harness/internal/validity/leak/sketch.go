package leak

import (
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
)

const (
	sketchRate    = 2000
	sketchSeconds = 2
	bandCentre    = 480 // Hz: below every usual rate's limit, and where codecs are most faithful
	bandSpread    = 150 // Hz: the standard deviation of the band's Gaussian shape

	shortestFiltered = 0.08 // seconds; a shorter take leaves too little in the band
	markFrame        = 256  // samples of the sketch that a mark describes
	firstMarkBin     = 28   // 220 Hz
)

// Sketch is a narrow band of the beginning of a take. It survives a change of gain or rate, dither
// and lossy coding.
type Sketch struct {
	Samples    []int16 // scaled to their peak; none for a silent take
	Peak       int     // the index of the largest
	Unfiltered bool    // the take is so short that these are its own samples, at its own rate
	Marks      []Mark  // copies have codes that differ in few bits
	Pause      []Mark  // one, of the noise before the sound, if there is any; takes of one probe differ in it
}

func sketchOf(recording audio.Recording) (s Sketch) {
	samples := opening(recording)
	s.Unfiltered = float64(len(samples)) < shortestFiltered*float64(recording.Rate)
	if s.Unfiltered {
		samples = samples[:min(len(samples), sketchRate*sketchSeconds)]
	} else {
		samples = bandPass(recording.Rate).Apply(samples)
		defer memory.Recycle(samples)
	}
	if len(samples) < frameLength || !varied(samples, fewestValues) {
		return Sketch{}
	}
	s.Samples = make([]int16, len(samples))
	peak := f32.MaxAbs(samples)
	s.Peak = max(slices.IndexFunc(samples, func(sample float32) bool { return sample == peak || sample == -peak }), 0)
	f32.Float32ToInt16Scale(s.Samples, samples, math.MaxInt16/samples[s.Peak])
	s.Marks, s.Pause = marksOf(samples), pauseMark(samples, peak)
	return s
}

// opening returns the mean of the channels over the first seconds that are not digital silence.
func opening(recording audio.Recording) []float32 {
	const stepsPerSecond = 25 // divides every usual rate, so that copies at other rates stay aligned
	if len(recording.Channels) == 0 {
		return nil
	}
	length, step := len(recording.Channels[0]), max(recording.Rate/stepsPerSecond, 1)
	first := 0
	soundsHere := func(channel []float32) bool { return sounds(channel[first:min(first+step, length)]) }
	for first < length && !slices.ContainsFunc(recording.Channels, soundsHere) {
		first += step
	}
	if first >= length {
		first = 0 // the whole take is very quiet
	}
	part := audio.Recording{Rate: recording.Rate}
	for _, channel := range recording.Channels {
		part.Channels = append(part.Channels, channel[first:min(first+sketchSeconds*recording.Rate, length)])
	}
	return part.Mono().Samples
}

func sounds(samples []float32) bool {
	const dither = 1e-4 // three steps of 16 bits
	return f32.MaxAbs(samples) > dither
}

var bandPasses sync.Map // rate to *kernel.Polyphase

// bandPass returns a Gabor filter that also converts to the sketch's rate.
func bandPass(rate int) *kernel.Polyphase {
	const reachSeconds = 0.005 // with less, a sweep in another band would pass for the noise of a pause
	filter, ok := bandPasses.Load(rate)
	if !ok {
		ratio := big.NewRat(sketchRate, int64(rate))
		up, down := int(ratio.Num().Int64()), int(ratio.Denom().Int64())
		response := func(distance float64) float64 {
			turn := 2 * math.Pi * distance / float64(rate)
			return math.Exp(-bandSpread*bandSpread*turn*turn/2) * math.Cos(bandCentre*turn)
		}
		reach := int(math.Ceil(reachSeconds * float64(rate)))
		filter, _ = bandPasses.LoadOrStore(rate, kernel.NewPolyphase(up, down, reach, response))
	}
	return filter.(*kernel.Polyphase)
}

// marksOf marks the loudest moment of each block.
func marksOf(samples []float32) []Mark {
	const fewestMarks, shortestBlock = 6, 100
	work := memory.Borrow(2 * len(samples))
	defer work.Return()
	squares, envelope := work.Values[:len(samples)], work.Values[len(samples):][:len(samples)-1]
	f32.Mul(squares, samples, samples)
	f32.Add(envelope, squares, squares[1:]) // neighbours are a quarter of a period apart

	size := min(max(len(samples)/fewestMarks, shortestBlock), markFrame)
	marks := make([]Mark, 0, len(envelope)/size+1)
	for first := 0; first+size/2 < len(envelope); first += size {
		at := first + highest(envelope[first:min(first+size, len(envelope))])
		if envelope[at] > 0 {
			marks = append(marks, markAt(samples, at))
		}
	}
	return marks
}

// pauseMark marks the frame that ends shortly before the sound rises.
func pauseMark(samples []float32, peak float32) []Mark {
	const margin = 24 // samples that the filter and a codec's pre-echo may reach back
	rise := slices.IndexFunc(samples, func(sample float32) bool { return max(sample, -sample) > peak/8 })
	if rise < margin+frameLength {
		return nil
	}
	return []Mark{markAt(samples, rise-margin-markFrame/2)}
}

// markAt describes the fine spectrum around a sample. Each bit says whether a bin is stronger than
// the next but one, which depends neither on gain nor on a small delay.
func markAt(samples []float32, at int) Mark {
	fft := markFFTs.Get().(*transform)
	defer markFFTs.Put(fft)
	bins := fft.of(samples, at-markFrame/2)[firstMarkBin:]
	mark := Mark{At: int64(at)}
	for bit := range 64 {
		sign := math.Float32bits(power(bins[bit+2])-power(bins[bit])) >> 31
		mark.Code = mark.Code<<1 | uint64(sign)
	}
	return mark
}

func power(bin complex64) float32 { return real(bin)*real(bin) + imag(bin)*imag(bin) }

// transform is an FFT with a sine window, and its working memory.
type transform struct {
	plan          *f32.STFTPlan
	window, frame []float32
	bins          []complex64
}

var markFFTs = sync.Pool{New: func() any { return newTransform(markFrame) }}

// newTransform needs a power of two.
func newTransform(size int) *transform {
	plan, _ := f32.NewSTFTPlan(size)
	t := &transform{plan, make([]float32, size), make([]float32, size), make([]complex64, plan.NumBins())}
	for i := range t.window {
		t.window[i] = float32(math.Sin(math.Pi * (float64(i) + 0.5) / float64(size)))
	}
	return t
}

// of lends the spectrum of the frame that begins at samples[first], with zeros beyond both ends.
func (t *transform) of(samples []float32, first int) []complex64 {
	clear(t.frame)
	copy(t.frame[max(-first, 0):], samples[max(first, 0):])
	t.plan.RFFT(t.bins, t.frame, t.window)
	return t.bins
}
