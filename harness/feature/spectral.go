package feature

import (
	"fmt"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/setting"
)

func init() {
	spectral := setting.New[Spectral]()
	spectral.Framing = Librosa().Framing
	Register("spectral", "librosa's 13 descriptors of a frame: spectral centroid, bandwidth, roll-off, flatness and "+
		"contrast in 7 bands, the zero-crossing rate and the RMS.", spectral)
}

// Spectral is the preset spectral.
type Spectral struct {
	Framing
	RollOff float64 `key:"rolloff" default:"85%" min:"0.001" max:"0.999" help:"The share of the spectrum's magnitude that lies below the roll-off frequency."`
	Octaves int     `key:"octaves" default:"6" min:"1" max:"12" help:"The contrast is measured below 200 Hz, and in so many octaves above. The last one has no upper end."`
	Dynamics
}

// These are librosa's defaults.
const (
	lowestOctave  = 200   // Hz
	contrastShare = 0.02  // of a band's bins make its peak, and as many its valley
	contrastRange = 80    // dB
	negligible    = 1e-10 // of a sample, a bin's power, a peak or a valley
)

// shapeValues come before the contrast: centroid, bandwidth, roll-off and flatness.
const shapeValues = 4

// Check refuses the settings that suit no sample rate.
func (s *Spectral) Check() error { return s.checkFrames() }

// ForRate implements [Preset].
func (s *Spectral) ForRate(rate int) (Extractor, error) { return extractorOf(s, rate) }

func (s *Spectral) stages(rate int) (stages, error) {
	if err := s.Check(); err != nil {
		return stages{}, err
	}
	frames, err := s.at(rate, 0)
	if err != nil {
		return stages{}, err
	}
	d := descriptors{Spectral: s, frames: frames}
	for bin := range frames.fft/2 + 1 {
		d.hz = append(d.hz, float32(bin*rate)/float32(frames.fft))
	}
	d.bands, err = s.contrastBands(rate, frames.fft)
	return stages{
		preset: s, dynamics: s.Dynamics, width: len(s.names(0)),
		frames: frames, columns: shapeValues + 2*len(d.bands) + 1, measure: d.measure, finish: d.finish,
	}, err
}

// contrastBand is a run of bins, of which so many make the peak and the valley.
type contrastBand struct{ first, end, extremes int }

// contrastBands begin and end one bin early, as librosa's do.
func (s *Spectral) contrastBands(rate, fft int) ([]contrastBand, error) {
	var bands []contrastBand
	for octave := range s.Octaves + 1 {
		low, high := lowestOctave<<octave/2, lowestOctave<<octave
		if octave == 0 {
			low = 0
		}
		if 2*low >= rate {
			return nil, setting.Errorf("octaves", "one begins at %d Hz, which audio at %d Hz does not hold; "+
				"set octaves: %d", low, rate, octave-1)
		}
		first, last := (low*fft+rate-1)/rate, min(high*fft/rate, fft/2)
		if last < max(first, 1) {
			return nil, setting.Errorf("fft", "%d gives the band from %d to %d Hz no bin at %d Hz; set fft: %d",
				fft, low, high, rate, fftFor((rate+lowestOctave-1)/lowestOctave))
		}
		band := contrastBand{first: max(first-1, 0), end: last}
		if octave == s.Octaves {
			last, band.end = fft/2, fft/2+1
		}
		band.extremes = max(int(math.RoundToEven(contrastShare*float64(last+1-band.first))), 1)
		bands = append(bands, band)
	}
	return bands, nil
}

// descriptors is the preset at one rate. It measures the shape, the peaks, the valleys and the crossings.
type descriptors struct {
	*Spectral
	frames framer
	hz     []float32 // of each bin
	bands  []contrastBand
}

func (d *descriptors) measure(dst []float32, stride int, b *batch) {
	buffer := memory.Borrow(2 * len(d.hz))
	defer buffer.Return()
	spectrum, work, rows := buffer.Values[:len(d.hz)], buffer.Values[len(d.hz):], b.magnitudes()
	values := make([]float32, shapeValues+2*len(d.bands)+1)
	peaks, valleys := values[shapeValues:], values[shapeValues+len(d.bands):]
	for lane := range b.lanes {
		for bin := range spectrum {
			spectrum[bin] = rows[bin*b.lanes+lane]
		}
		values[0], values[1], values[2] = d.position(spectrum, work)
		values[3] = flatness(spectrum, work)
		for i, band := range d.bands {
			bins := spectrum[band.first:band.end]
			peaks[i] = meanOfLargest(bins, work[:band.extremes])
			f32.Neg(bins, bins)
			valleys[i] = -meanOfLargest(bins, work[:band.extremes])
			f32.Neg(bins, bins)
		}
		start := b.start + lane*d.frames.hop
		within := func(i int) int { return min(max(i, 0), len(b.samples)) }
		crossings := zeroCrossings(b.samples[within(start):within(start+d.frames.frame)])
		values[len(values)-1] = float32(crossings) / float32(d.frames.frame)
		for j, value := range values {
			dst[j*stride+lane] = value
		}
	}
}

// position is all zeros in digital silence.
func (d *descriptors) position(spectrum, work []float32) (centroid, bandwidth, rollOff float32) {
	total := f32.Sum(spectrum)
	if total == 0 {
		return 0, 0, 0
	}
	centroid = f32.DotProduct(spectrum, d.hz) / total
	f32.AddScalar(work, d.hz, -centroid)
	f32.Mul(work, work, work)
	bandwidth = float32(math.Sqrt(float64(f32.DotProduct(spectrum, work) / total)))
	left := d.RollOff * float64(total)
	for bin, magnitude := range spectrum {
		if left -= float64(magnitude); left <= 0 {
			return centroid, bandwidth, d.hz[bin]
		}
	}
	return centroid, bandwidth, d.hz[len(d.hz)-1]
}

// flatness is the geometric mean of the power over its arithmetic mean.
func flatness(spectrum, work []float32) float32 {
	f32.Mul(work, spectrum, spectrum)
	f32.Clamp(work, work, negligible, math.MaxFloat32)
	f32.Scale(work, work, 1/f32.Mean(work))
	f32.Log(work, work)
	return float32(math.Exp(float64(f32.Mean(work))))
}

// meanOfLargest averages as many values as largest has room for.
func meanOfLargest(values, largest []float32) float32 {
	if len(largest) == 1 {
		return f32.Max(values)
	}
	// Each of so many runs has a maximum, so nothing under the least of these can be among the largest.
	least := float32(math.Inf(1))
	for i := range largest {
		least = min(least, f32.Max(values[i*len(values)/len(largest):(i+1)*len(values)/len(largest)]))
	}
	for i := range largest {
		largest[i] = least
	}
	for _, value := range values {
		if value > least {
			i := 0
			for ; i+1 < len(largest) && largest[i+1] < value; i++ {
				largest[i] = largest[i+1]
			}
			largest[i] = value
			least = largest[0]
		}
	}
	return f32.Mean(largest)
}

func zeroCrossings(samples []float32) (count int) {
	negative := func(x float32) uint32 { return math.Float32bits(x+negligible) >> 31 }
	if len(samples) == 0 {
		return 0
	}
	previous := negative(samples[0])
	for _, x := range samples {
		count += int(negative(x) ^ previous)
		previous = negative(x)
	}
	return count
}

func (d *descriptors) finish(measured Matrix) Matrix {
	columns := func(m Matrix, first, count int) []float32 { return m.Data[first*m.Frames:][:count*m.Frames] }
	bands, energies := len(d.bands), measured.Column(measured.Width-1)
	peaks, valleys := columns(measured, shapeValues, bands), columns(measured, shapeValues+bands, bands)
	for _, extremes := range [][]float32{peaks, valleys} {
		flooredLog(extremes, extremes, max(negligible, f32.Max(extremes)*fromDecibels(-contrastRange)))
	}
	m := NewMatrix(measured.Frames, (shapeValues+bands+2)*(1+d.Deltas))
	copy(m.Data, columns(measured, 0, shapeValues))
	contrast := columns(m, shapeValues, bands)
	crossings, rms := m.Column(shapeValues+bands), m.Column(shapeValues+bands+1)
	f32.Sub(contrast, peaks, valleys)
	f32.Scale(contrast, contrast, 10/math.Ln10)
	copy(crossings, measured.Column(measured.Width-2))
	f32.Scale(rms, energies, 1/float32(d.frames.frame))
	f32.Sqrt(rms, rms)
	return d.complete(m, energies, false)
}

func (s *Spectral) names(int) []string {
	var contrasts []string
	for band := range s.Octaves + 1 {
		contrasts = append(contrasts, fmt.Sprint("contrast", band))
	}
	return s.withDeltas(slices.Concat([]string{"centroid", "bandwidth", "rolloff", "flatness"}, contrasts,
		[]string{"zcr", "rms"}))
}

// Traits returns the preset's traits.
func (s *Spectral) Traits() Traits { return Traits{Frame: s.Frame, Names: s.names} }

func (*Spectral) htkKind() uint16 { return htkUser }

// Describe implements [setting.Describer].
func (s *Spectral) Describe() []string {
	f := FrontEnd{Framing: s.Framing, Dynamics: s.Dynamics, peer: "librosa"}
	return f.describe("The features were the spectral centroid, bandwidth, roll-off at {rolloff:%}, flatness, " +
		"and contrast below 200 Hz and in {octaves:octave} above, the zero-crossing rate and the RMS")
}
