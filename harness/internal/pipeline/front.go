package pipeline

import (
	"slices"
	"sync"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

// FrontSettings decide a take's features.
type FrontSettings struct {
	Audio    audio.Settings   `key:"audio"`
	Features feature.Settings `key:"features"`
}

// UsesProbe reports whether the features are given the dataset's probe.
func (s FrontSettings) UsesProbe() bool {
	return slices.ContainsFunc(s.Features.Sets(), func(set feature.Settings) bool {
		_, ok := set.Preset.Value.(feature.Analysis)
		return ok
	})
}

// Front is a front end that is ready to work. It is safe for concurrent use.
type Front struct {
	FrontSettings
	Probe    audio.Signal // without samples, unless it is known and used
	Profiles bool         // also note what kind of sound each cut holds, for a model's guard

	seed      int // of added noise
	noise     *audio.NoiseSource
	sharedKey string // equal for fronts that one call of an extractor serves, given the same start and end

	mutex      sync.Mutex
	extractors map[int]extractor // by rate
}

// NewFront reads any noise file.
func NewFront(s FrontSettings, probe audio.Signal, seed int) (f *Front, err error) {
	f = &Front{FrontSettings: s, Probe: probe, seed: seed, extractors: map[int]extractor{}}
	f.sharedKey = setting.Key(feature.Settings{Preset: s.Features.Preset})
	if s.Features.Join != nil {
		f.sharedKey = setting.Key(s.Features)
	}
	if s.Audio.Noise != nil {
		f.sharedKey = setting.Key(s) // the noise's level follows the cut's, so lengths share nothing
		f.noise, err = s.Audio.Noise.Prepare()
	}
	return f, err
}

// Unsuited is the error of feature settings that cannot work on a dataset's recordings.
type Unsuited struct {
	Front *Front
	Err   error
}

func (u *Unsuited) Error() string { return u.Err.Error() }

// extractor returns the features of samples[:n], or an error, for each n of lengths.
type extractor func(samples []float32, lengths []int) ([]feature.Matrix, []error)

func (f *Front) extractorFor(rate int) (extractor, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.extractors[rate] == nil {
		extract, err := f.newExtractor(f.Features, rate)
		if err != nil {
			return nil, &Unsuited{f, err}
		}
		f.extractors[rate] = extract
	}
	return f.extractors[rate], nil
}

func (f *Front) newExtractor(s feature.Settings, rate int) (extractor, error) {
	if s.Join != nil {
		return f.joinedExtractor(s.Sets(), rate)
	}
	analysis, ok := s.Preset.Value.(feature.Analysis)
	if !ok {
		extract, err := s.Preset.Value.(feature.Preset).ForRate(rate)
		return func(samples []float32, lengths []int) ([]feature.Matrix, []error) {
			return extract(samples, lengths), make([]error, len(lengths))
		}, err
	}
	conditions := feature.Conditions{Rate: rate}
	if len(f.Probe.Samples) > 0 {
		conditions.Probe = audio.Resample(f.Probe, rate)
	}
	analyse, err := analysis.Prepare(conditions)
	return func(samples []float32, lengths []int) ([]feature.Matrix, []error) {
		features, errs := make([]feature.Matrix, len(lengths)), make([]error, len(lengths))
		for i, n := range lengths {
			features[i], errs[i] = analyse(samples[:n])
		}
		return features, errs
	}, err
}
