// Package feature turns sound into the numbers that a classifier compares.
//
// A feature is a struct of settings in a file that registers it: a [Preset], an [Analysis] or [Logged]. It may
// also have [Traits], and a sentence as a [setting.Describer].
package feature

import (
	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/setting"
)

// Preset is a struct of settings that describes a front end.
type Preset interface {
	// ForRate does the set-up for one sample rate, or says why the settings do not suit it.
	ForRate(rate int) (Extractor, error)
}

// Extractor returns the features of samples[:n] for each n of lengths, each just as
// if it had been asked for alone. It leaves the samples unchanged, and is safe for
// concurrent use. Too few samples for one frame give a matrix without frames.
// The samples' memory serves another take afterwards, unless the features lie in it.
type Extractor func(samples []float32, lengths []int) []Matrix

// Each makes an [Extractor] of a function that shares no work between lengths.
func Each(extract func(samples []float32) Matrix) Extractor {
	return func(samples []float32, lengths []int) []Matrix {
		features := make([]Matrix, len(lengths))
		for i, n := range lengths {
			features[i] = extract(samples[:n])
		}
		return features
	}
}

// Analysis is a feature that needs more than a take's samples, or that can fail on a take.
type Analysis interface {
	// Prepare does the set-up for a dataset, or says why the settings do not suit it.
	Prepare(conditions Conditions) (Analyser, error)
}

// Conditions are what all the takes of a dataset have in common.
type Conditions struct {
	Rate  int
	Probe audio.Signal // the sound that was played, at Rate; without samples if it is unknown
}

// Analyser returns one take's features. It leaves the sound unchanged, and is safe for concurrent use.
// An error that is a [Failure] fails that take alone, and any other ends the run.
type Analyser func(sound []float32) (Matrix, error)

// Failure says in a few words why a take is a failure to acquire, such as "too short".
type Failure string

func (f Failure) Error() string { return string(f) }

// Logged is a feature of a take's logged keys. Its [Traits] need [KeyLog].
type Logged interface {
	// OfKeys returns the features, or why the take has none. It is safe for concurrent use.
	OfKeys(keys []dataset.Key) (Matrix, Failure)
}

// Method is a [Preset], an [Analysis] or [Logged].
type Method any

// Register makes {preset: name} available to experiments. Call it from an init function.
func Register(name, help string, defaults Method) {
	switch defaults.(type) {
	case Preset, Analysis, Logged:
		setting.Register(name, help, defaults)
	default:
		panic("feature: " + name + " is no Preset, Analysis or Logged")
	}
}

// Settings is the features section of a system.
type Settings struct {
	Preset setting.Choice[Method] `key:"preset" help:"The method of feature extraction. It fills in the settings below, and you can override any of them."`
	Files  setting.Path           `key:"files" help:"Features computed elsewhere: one .npy or HTK file for each take. {path} stands for the take's path without its extension; {user}, {session}, {take} and other labels work too."`
	Layout Layout                 `key:"layout" oneof:"frames-by-values values-by-frames" help:"Which way round the matrices of .npy files are; librosa gives values-by-frames. It is needed unless they differ only in their number of rows."`
	Pool   string                 `key:"pool" default:"none" oneof:"none mean mean-sd stats" help:"Turn a take's frames into one vector: their mean; their mean and standard deviation; or those, the skewness, the kurtosis and the quartiles. Beside join, it is for each set without its own."`
	Join   []Settings             `key:"join" help:"Several feature sets side by side, in place of preset or files. Each is written like this section."`
	Input  string                 `key:"input" oneof:"table" help:"For a set of join: it is the values of the dataset's table."`
	Name   string                 `key:"name" help:"For a set of join: its name in the results. By default, that of its preset."`
}
