package study

import (
	"context"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
)

// FeatureSet gathers what a report draws of one setting's features, while a run computes them.
type FeatureSet struct {
	*dataset.Dataset
	Inputs []pipeline.Input
	Front  *pipeline.Front
	Seed   int
	Trains bool // somewhere, rather than only being tested
	Mapped bool // Map is wanted
	Map    *Map

	usable    []int // the takes that gave features
	responses *Responses
	early     *earlySpectra // may be nil
}

// See is given every take's features, and the rate of their sound. It keeps none of them.
func (f *FeatureSet) See(features []feature.Matrix, rate int) {
	f.usable = nil
	for take := range features {
		if features[take].Frames > 0 {
			f.usable = append(f.usable, take)
		}
	}
	users := slice.GroupBy(f.usable, func(take int) string { return f.Takes[take].User })
	featuresOf := func(take int) feature.Matrix { return features[take] }
	if bands := f.Front.Features.Traits().Bands; bands != nil && f.Trains && f.usable != nil &&
		features[f.usable[0]].Variances != nil {
		f.responses = &Responses{Hz: bands(rate)}
		for _, takes := range users {
			f.responses.Add(f.Takes[takes[0]].User, slice.Map(takes, featuresOf))
		}
	}
	if _, ofAnyText := f.Front.Features.Preset.Value.(*feature.Keystrokes); !f.Mapped || ofAnyText { // means say little
		return
	}
	var sample []int
	users = slice.Sample(users, MostMappedUsers)
	for _, takes := range users {
		sample = append(sample, slice.Sample(takes, MostMappedTakes/len(users))...)
	}
	f.Map = NewMap(slice.Map(sample, func(i int) MappedTake {
		return MappedTake{Path: f.Takes[i].Place(), User: f.Takes[i].User, Session: f.Takes[i].Session}
	}), slice.Map(sample, featuresOf))
}

// GatherSounds draws each thing from the first of the sets that has it. It is nil without audio.
// The share of the work that each step does is passed to done.
func GatherSounds(ctx context.Context, sets []*FeatureSet, done func(share float64)) (*Sounds, error) {
	sets = slice.Filter(sets, func(f *FeatureSet) bool { return f.usable != nil && f.Inputs[0].Kind == pipeline.Audio })
	if len(sets) == 0 {
		return nil, nil
	}
	sounds, err := sets[0].sounds(ctx, done)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(sets, func(f *FeatureSet) bool { return f.responses != nil }); i >= 0 {
		sounds.Responses = sets[i].responses
	}
	hearsPresses := func(f *FeatureSet) bool { return f.Front.Features.Traits().Presses != nil }
	if i := slices.IndexFunc(sets, hearsPresses); i >= 0 {
		sounds.Presses, err = sets[i].presses(ctx)
	}
	return sounds, err
}

// mostDoubt is the variance, in dB², beyond which a gain is not worth drawing.
const mostDoubt = 9

// Responses is the transfer function from the probe to each user's takes.
type Responses struct {
	Hz    []float64   `stored:"hz"` // the middle of each band
	Users []string    `stored:"users"`
	Gains [][]float64 `stored:"gains"` // by user and band, in dB; NaN where noise hides the band
}

// Add averages one user's takes. Beyond an error of 1 dB, a take counts for less.
func (r *Responses) Add(user string, takes []feature.Matrix) {
	gains := make([]float64, len(r.Hz))
	for band := range gains {
		var sum, weight float64
		for _, take := range takes {
			if variance := float64(take.Variances[band]); variance <= mostDoubt {
				sum += float64(take.Data[band]) / (1 + variance)
				weight += 1 / (1 + variance)
			}
		}
		gains[band] = sum / weight
	}
	r.Users, r.Gains = append(r.Users, user), append(r.Gains, gains)
}
