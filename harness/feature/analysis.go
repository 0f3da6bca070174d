package feature

import (
	"earmark/harness/audio"
	"earmark/harness/setting"
)

// Analysis is a feature that needs more than a take's samples, or that can fail on a take.
// Like a [Preset], it is a struct of settings.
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

// RegisterAnalysis is [Register] for an [Analysis].
func RegisterAnalysis(name, help string, defaults Analysis) {
	setting.Register[Method](name, help, defaults)
}

// Method is a [Preset] or an [Analysis].
type Method any
