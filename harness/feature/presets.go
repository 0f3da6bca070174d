package feature

import (
	"time"

	"earmark/harness/setting"
)

// UsualPreset is the one that messages suggest for any sound.
const UsualPreset = "htk"

func init() {
	Register("skullconduct", "SkullConduct read literally: 12 cepstra of one FFT of the whole signal, "+
		"and their 12 deltas along the coefficients.", SkullConduct())
	Register("htk", "HTK's MFCC_E_D_A with the settings of Pleva et al.: 39 values for each frame of 25 ms.", HTK())
	Register("librosa", "librosa.feature.mfcc with its defaults: 20 values for each frame of 2048 samples.", Librosa())
	Register("bands", "One vector of 48 log mel bands of a Welch spectrum, from 200 Hz up, less their mean.", Bands())
}

// SkullConduct returns the preset skullconduct.
func SkullConduct() *FrontEnd {
	f := setting.New[FrontEnd]()
	f.Frame, f.Window, f.Deltas = Span{}, "none", 1
	return f
}

// HTK returns the preset htk.
func HTK() *FrontEnd {
	f := setting.New[FrontEnd]()
	f.FullScale, f.Preemphasis, f.Spectrum, f.Floor = 32768, 0.97, "magnitude", 1
	f.Lifter, f.Energy, f.HTKCompatible, f.Deltas = 22, "normalised", true, 2
	f.peer = "HTK"
	return f
}

// Librosa returns the preset librosa.
func Librosa() *FrontEnd {
	f := setting.New[FrontEnd]()
	f.Frame, f.Hop, f.Align = Span{Samples: 2048}, Span{Samples: 512}, "centre"
	f.Window, f.Periodic = "hann", true
	f.Filters, f.Scale, f.Slopes, f.FilterGain = 128, "slaney", "hz", "area"
	f.Floor, f.Log, f.DynamicRange = 1e-10, "decibels", 80
	f.Cepstra, f.Energy = 19, "c0"
	f.peer = "librosa"
	return f
}

// Bands returns the preset bands.
func Bands() *FrontEnd {
	f := setting.New[FrontEnd]()
	f.Frame, f.Hop = Span{Time: 40 * time.Millisecond}, Span{Percent: 50}
	f.RemoveDC, f.Window, f.Periodic, f.Average = true, "hann", true, true
	f.Filters, f.Low, f.SubtractLevel, f.Cepstra = 48, 200, true, 0
	return f
}
