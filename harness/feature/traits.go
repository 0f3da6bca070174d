package feature

import (
	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/signal/press"
)

// Need is what a feature is computed from.
type Need int

// What a feature can need.
const (
	Sound  Need = iota
	Probe       // the sound, and the probe that was played; a take gives features only if the probe is found in it
	KeyLog      // the logged keys, and no sound
)

// Traits are what the rest of an experiment has to know of a feature. A feature gives them with a method
// Traits() Traits, and may leave out any field or that method.
type Traits struct {
	Needs Need
	Frame Span                     // the least sound that gives features
	Names func(width int) []string // of its values
	// Bands gives the middle of band1, band2 and so on, in Hz. The report draws bands with variances as gains in dB.
	Bands func(rate int) []float64

	// ForData returns the feature with the settings that the dataset's key log decides.
	ForData func(data *dataset.Dataset) Method
	// Sought is what a take must have, and Remedy what to do where none has it.
	Sought, Remedy string

	// Learn and Revise let other takes improve a take's features, through the notes that each matrix keeps.
	// Learn is given a fold's training takes, without their users. Revise keeps the shape of a take's features,
	// or returns a [Failure]. It must also work where nothing was learnt.
	Learn  func(training []Matrix) (learnt []float32)
	Revise func(learnt []float32, take Matrix) (Matrix, Failure)

	// Presses lets the report mark the key presses that the feature hears.
	Presses func(sound audio.Signal) []press.Stroke
}

// TraitsOf returns a feature's traits.
func TraitsOf(method Method) Traits {
	if known, ok := method.(interface{ Traits() Traits }); ok {
		return known.Traits()
	}
	return Traits{}
}

// Traits returns those of the chosen preset, if there is one, or those of a join.
func (s Settings) Traits() Traits {
	if s.Join != nil {
		return s.joinedTraits()
	}
	return TraitsOf(s.Preset.Value)
}

// Revised applies [Traits].Revise, if the take has notes for it.
func (s Settings) Revised(learnt []float32, take Matrix) (Matrix, Failure) {
	if len(take.Notes) == 0 {
		return take, ""
	}
	revised, failure := s.Traits().Revise(learnt, take)
	return s.Pooled(revised), failure
}

// BandLimited is implemented by a front end that may leave the highest frequencies out. Recordings
// whose bandwidths differ only above its top can then be compared.
type BandLimited interface {
	// Top returns the highest frequency that counts, in Hz. 0 stands for half the sample rate.
	Top() float64
}
