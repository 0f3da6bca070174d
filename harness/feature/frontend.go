package feature

import (
	"errors"
	"math/bits"
	"slices"
	"strings"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

const (
	// maxFFT bounds a frame and a hop, in samples: 5.9 s at 44.1 kHz.
	maxFFT = 1 << 18
	// maxFramesPerSecond bounds the memory that a take's features fill.
	maxFramesPerSecond = 4000
)

// FrontEnd is the [Preset] behind all of earmark's own. Its settings stand in the order
// in which their stages run.
type FrontEnd struct {
	FullScale   float64 `key:"full_scale" default:"1" min:"1e-6" max:"1e6" help:"The value of a sample at full scale. HTK counts in 16-bit steps, so it has 32768."`
	Frame       Span    `key:"frame" default:"25ms" help:"The length of a frame: a time (25ms), a count (2048 samples), or whole for one spectrum of the whole signal."`
	Hop         Span    `key:"hop" default:"10ms" help:"The step from one frame to the next: a time (10ms), a count (512 samples) or a share of the frame (50%)."`
	Align       string  `key:"align" default:"start" oneof:"start fft centre" help:"Where the first frame lies: at the first sample, as in HTK; in the middle of the first FFT's span, as with librosa's center=False; or centred on the first sample, with zeros beyond both ends."`
	RemoveDC    bool    `key:"remove_dc" help:"Subtract each frame's mean from its samples."`
	Preemphasis float64 `key:"preemphasis" min:"0" max:"1" help:"Subtract from each sample this share of the previous one, within each frame. This strengthens high frequencies."`
	Window      string  `key:"window" default:"hamming" oneof:"none hamming hann blackman" help:"The window function that each frame is multiplied by."`
	Periodic    bool    `key:"periodic" help:"Use the periodic form of the window, as SciPy and librosa do, not the symmetric one."`
	FFT         int     `key:"fft" min:"0" max:"262144" unit:"samples" help:"The size of the FFT, a power of two. With 0, it is the smallest that holds a frame."`
	Spectrum    string  `key:"spectrum" default:"power" oneof:"power magnitude" help:"Which spectrum the filters sum."`

	Filters    int     `key:"filters" default:"26" min:"1" max:"1024" help:"How many triangular filters."`
	Scale      string  `key:"scale" default:"mel" oneof:"mel slaney erb linear" help:"The frequency scale on which the filters are evenly spaced. Mel is 1127 ln(1 + f/700); slaney is librosa's mel."`
	Low        float64 `key:"low" min:"0" max:"1e6" unit:"Hz" help:"Where the first filter begins."`
	High       float64 `key:"high" min:"0" max:"1e6" unit:"Hz" help:"Where the last filter ends. With 0, at half the sample rate."`
	Slopes     string  `key:"slopes" default:"scale" oneof:"scale hz" help:"Whether a triangle's sides are straight on the scale or in Hz."`
	FilterGain string  `key:"filter_gain" default:"height" oneof:"height area" help:"Whether each triangle has a height of 1 or an area of 1 Hz."`
	Average    bool    `key:"average" help:"Average the frames before the logarithm, as Welch's method does. That leaves one vector."`

	Floor         float64 `key:"floor" default:"1e-30" min:"1e-30" max:"1e30" help:"The smallest filter output: lower ones are raised to it before the logarithm."`
	Log           string  `key:"log" default:"natural" oneof:"natural decibels" help:"The logarithm of the filter outputs."`
	DynamicRange  float64 `key:"dynamic_range" min:"0" max:"300" unit:"dB" help:"Filter outputs that are more than this far below the take's highest are raised to that limit. With 0, none is raised."`
	SubtractLevel bool    `key:"subtract_level" help:"Subtract from each frame's log bands their mean, so that the recording's gain does not count."`
	Cepstra       int     `key:"cepstra" default:"12" min:"0" max:"1023" help:"How many cepstral coefficients to keep, from c1 on. With 0, the log bands are kept."`
	Lifter        int     `key:"lifter" min:"0" max:"1000" help:"Multiply cepstrum i by 1 + lifter/2 sin(pi i / lifter). With 0, none is changed."`
	Energy        string  `key:"energy" default:"none" oneof:"none c0 log normalised" help:"One more value: the cepstrum c0, the log of the frame's energy, or that log as HTK normalises it, to 1 for the take's loudest frame."`
	HTKCompatible bool    `key:"htk_compatible" help:"Follow HTK in three details: energy or c0 comes last, not first; c0 is multiplied by the square root of 2; the filters assume a sample period cut to whole units of 100 ns."`

	Deltas      int     `key:"deltas" min:"0" max:"3" help:"How many orders of deltas to append: 1 for deltas, 2 for delta-deltas too."`
	DeltaAxis   string  `key:"delta_axis" default:"auto" oneof:"auto time coefficients" help:"Whether deltas run over time or along the coefficients. Auto means over time, unless the take is one vector."`
	DeltaWindow int     `key:"delta_window" default:"2" min:"1" max:"50" help:"A delta is the slope of a line through this many neighbours on either side."`
	DropQuiet   float64 `key:"drop_quiet" min:"0" max:"300" unit:"dB" help:"Drop frames whose energy is more than this far under the take's loudest. With 0, all are kept."`
	Normalise   string  `key:"normalise" default:"none" oneof:"none mean mean-sd" help:"Over each take's frames, subtract every value's mean, or also divide by its standard deviation. It erases a fixed response, such as a skull's."`

	peer string // the tool whose details the preset follows
}

func (f *FrontEnd) oneVector() bool { return f.Frame.whole() || f.Average }

// Check refuses the combinations that suit no sample rate.
func (f *FrontEnd) Check() error {
	var problems []error
	refuse := func(wrong bool, key, format string, args ...any) {
		if wrong {
			problems = append(problems, setting.Errorf(key, format, args...))
		}
	}
	const needsFrames = "needs several frames, but the take becomes one vector; "
	remedy := "set frame to a time such as 25ms"
	if f.Average {
		remedy = "set average: false"
	}
	refuse(f.Frame.Percent != 0, "frame",
		"cannot be a share; give a time such as 25ms, a count such as 2048 samples, or whole")
	refuse(f.Hop.whole(), "hop", "cannot be whole; for one spectrum of the whole signal, set frame: whole")
	refuse(f.FFT != 0 && (f.FFT < kernel.LeastFFT || bits.OnesCount(uint(f.FFT)) != 1),
		"fft", "%d is not a power of two from %d on; use %d", f.FFT, kernel.LeastFFT, fftFor(f.FFT))
	refuse(f.FFT != 0 && f.Frame.whole(), "fft",
		"follows the signal's length with frame: whole; leave it out, or set frame to a time such as 25ms")
	refuse(f.High != 0 && f.High <= f.Low, "high", "%g Hz is not above low, %g Hz", f.High, f.Low)
	refuse(f.Cepstra >= f.Filters, "cepstra", "%d filters give at most %d cepstra; lower cepstra or raise filters",
		f.Filters, f.Filters-1)
	refuse(f.SubtractLevel && f.Filters == 1, "subtract_level", "leaves nothing of a single band; raise filters")
	refuse(f.SubtractLevel && f.Energy == "c0", "subtract_level", "makes c0 zero; set energy: none")
	if f.oneVector() {
		refuse(f.Deltas > 0 && f.DeltaAxis == "time", "delta_axis", needsFrames+"use coefficients, or %s", remedy)
		refuse(f.DropQuiet != 0, "drop_quiet", needsFrames+"%s", remedy)
		refuse(f.Normalise != "none", "normalise", needsFrames+"%s", remedy)
	}
	return errors.Join(problems...)
}

// fftFor returns the least size that holds a frame.
func fftFor(frame int) int { return 1 << bits.Len(uint(max(frame, kernel.LeastFFT)-1)) }

// Top implements [BandLimited].
func (f *FrontEnd) Top() float64 { return f.High }

// Traits returns the front end's traits.
func (f *FrontEnd) Traits() Traits { return Traits{Frame: f.Frame, Names: f.names} }

// names are c1, band1 or energy, d_c1 for a delta and dd_c1 for an acceleration.
func (f *FrontEnd) names(int) []string {
	statics := numbered("c", f.Cepstra)
	if f.Cepstra == 0 {
		statics = numbered("band", f.Filters)
	}
	switch _, at := f.columns(); {
	case f.usesEnergy():
		statics = slices.Insert(statics, at, "energy")
	case f.Energy == "c0":
		statics = slices.Insert(statics, at, "c0")
	}
	names := slices.Clone(statics)
	for order := 1; order <= f.Deltas; order++ {
		for _, name := range statics {
			names = append(names, strings.Repeat("d", order)+"_"+name)
		}
	}
	return names
}

var (
	scaleWords  = map[string]string{"mel": "mel", "slaney": "Slaney mel", "erb": "ERB", "linear": "linear"}
	energyWords = map[string]string{"c0": "c0", "log": "the log energy", "normalised": "the normalised log energy"}
	deltaWords  = map[int]string{1: "deltas", 2: "first and second deltas", 3: "three orders of deltas"}
)

// Describe implements [setting.Describer].
func (f *FrontEnd) Describe() []string {
	values := "{cepstra:cepstral coefficient} from"
	if f.Cepstra == 0 {
		values = "the log outputs of"
	}
	further := slices.DeleteFunc([]string{energyWords[f.Energy], deltaWords[f.Deltas]}, func(words string) bool {
		return words == ""
	})
	clauses := []string{
		"The features were " + values + " {filters} {scale:?}" + scaleWords[f.Scale] + " filters",
		" from {low} Hz", " up to {high} Hz", "{subtract_level:?}, less their mean",
		"{cepstra:?}{energy:?}{deltas:?}",
	}
	if len(further) > 0 {
		clauses = append(clauses, ", with "+wording.And(further))
	}
	switch {
	case f.Frame.whole():
		clauses = append(clauses, "{frame:?}, from one spectrum of the whole take")
	case f.Hop.Percent != 0:
		clauses = append(clauses, ", in frames of {frame} every {hop} of a frame")
	default:
		clauses = append(clauses, ", in frames of {frame} every {hop}")
	}
	clauses = append(clauses, "{average:?}, whose spectra were averaged",
		", leaving out frames more than {drop_quiet} dB below the loudest")
	if f.peer != "" {
		clauses = append(clauses, "; other details followed "+f.peer)
	}
	return clauses
}
