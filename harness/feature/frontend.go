package feature

import (
	"errors"
	"math/bits"
	"slices"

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

// FrontEnd is the [Preset] of a filter bank. Its settings stand in the order
// in which their stages run.
type FrontEnd struct {
	FullScale float64 `key:"full_scale" default:"1" min:"1e-6" max:"1e6" help:"The value of a sample at full scale. HTK counts in 16-bit steps, so it has 32768."`
	Framing
	Spectrum string `key:"spectrum" default:"power" oneof:"power magnitude" help:"Which spectrum the filters sum."`

	Filters    int     `key:"filters" default:"26" min:"1" max:"1024" help:"How many filters."`
	Scale      string  `key:"scale" default:"mel" oneof:"mel slaney erb linear" help:"The frequency scale on which the filters are evenly spaced. Mel is 1127 ln(1 + f/700); slaney is librosa's mel."`
	Low        float64 `key:"low" min:"0" max:"1e6" unit:"Hz" help:"Where the first filter begins."`
	High       float64 `key:"high" min:"0" max:"1e6" unit:"Hz" help:"Where the last filter ends. With 0, at half the sample rate."`
	Slopes     string  `key:"slopes" default:"scale" oneof:"scale hz gammatone" help:"Whether a triangle's sides are straight on the scale or in Hz; or, in its place, a fourth-order gammatone filter with the same centre."`
	FilterGain string  `key:"filter_gain" default:"height" oneof:"height area" help:"Whether each filter has a height of 1 or an area of 1 Hz."`
	Average    bool    `key:"average" help:"Average the frames before the logarithm, as Welch's method does. That leaves one vector."`

	Floor         float64 `key:"floor" default:"1e-30" min:"1e-30" max:"1e30" help:"The smallest filter output: lower ones are raised to it before the logarithm."`
	Log           string  `key:"log" default:"natural" oneof:"natural decibels cube-root" help:"The logarithm of the filter outputs, or their cube root in its place."`
	DynamicRange  float64 `key:"dynamic_range" min:"0" max:"300" unit:"dB" help:"Filter outputs that are more than this far below the take's highest are raised to that limit. With 0, none is raised."`
	SubtractLevel bool    `key:"subtract_level" help:"Subtract from each frame's log bands their mean, so that the recording's gain does not count."`
	Cepstra       int     `key:"cepstra" default:"12" min:"0" max:"1023" help:"How many cepstral coefficients to keep, from c1 on. With 0, the log bands are kept."`
	Lifter        int     `key:"lifter" min:"0" max:"1000" help:"Multiply cepstrum i by 1 + lifter/2 sin(pi i / lifter). With 0, none is changed."`
	Energy        string  `key:"energy" default:"none" oneof:"none c0 log normalised" help:"One more value: the cepstrum c0, the log of the frame's energy, or that log as HTK normalises it, to 1 for the take's loudest frame."`
	HTKCompatible bool    `key:"htk_compatible" help:"Follow HTK in three details: energy or c0 comes last, not first; c0 is multiplied by the square root of 2; the filters assume a sample period cut to whole units of 100 ns."`

	Dynamics
	DeltaAxis string `key:"delta_axis" default:"auto" oneof:"auto time coefficients" help:"Whether deltas run over time or along the coefficients. Auto means over time, unless the take is one vector."`

	peer string // the tool whose details the preset follows
}

func (f *FrontEnd) oneVector() bool { return f.Frame.whole() || f.Average }

// Check refuses the combinations that suit no sample rate.
func (f *FrontEnd) Check() error {
	problems := []error{f.check()}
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
	refuse(f.FFT != 0 && f.Frame.whole(), "fft",
		"follows the signal's length with frame: whole; leave it out, or set frame to a time such as 25ms")
	refuse(f.High != 0 && f.High <= f.Low, "high", "%g Hz is not above low, %g Hz", f.High, f.Low)
	refuse(f.Cepstra >= f.Filters, "cepstra", "%d filters give at most %d cepstra; lower cepstra or raise filters",
		f.Filters, f.Filters-1)
	refuse(f.Slopes == "gammatone" && f.Frame.whole(), "frame",
		"cannot be whole with gammatone filters; give a time such as 25ms, and set average: true")
	refuse(f.SubtractLevel && f.Log == "cube-root", "subtract_level", "removes the gain only from logarithms")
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
func (f *FrontEnd) Traits() Traits { return Traits{Frame: f.Frame, Names: f.names, Bands: f.centres} }

func (f *FrontEnd) centres(rate int) []float64 {
	b, _ := f.bank(rate) // which has no centres where the settings do not suit the rate
	return b.centres
}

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
	return f.withDeltas(statics)
}

var (
	scaleWords  = map[string]string{"mel": "mel", "slaney": "Slaney mel", "erb": "ERB", "linear": "linear"}
	energyWords = map[string]string{"c0": "c0", "log": "the log energy", "normalised": "the normalised log energy"}
	deltaWords  = map[int]string{1: "deltas", 2: "first and second deltas", 3: "three orders of deltas"}
)

// Describe implements [setting.Describer].
func (f *FrontEnd) Describe() []string {
	outputs, filters := "the log outputs of", " filters"
	if f.Log == "cube-root" {
		outputs = "{log:?}the cube roots of the outputs of"
	}
	if f.Slopes == "gammatone" {
		filters = "{slopes:?}-spaced gammatone filters"
	}
	values := outputs
	if f.Cepstra > 0 {
		values = "{cepstra:cepstral coefficient} from"
		if f.Log == "cube-root" {
			values += " " + outputs
		}
	}
	return f.describe("The features were "+values+" {filters} {scale:?}"+scaleWords[f.Scale]+filters,
		" from {low} Hz", " up to {high} Hz", "{subtract_level:?}, less their mean")
}

// describe adds the clauses on the energy, the deltas and the frames to those on the values.
func (f *FrontEnd) describe(clauses ...string) []string {
	further := slices.DeleteFunc([]string{energyWords[f.Energy], deltaWords[f.Deltas]}, func(words string) bool {
		return words == ""
	})
	clauses = append(clauses, "{cepstra:?}{energy:?}{deltas:?}")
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
