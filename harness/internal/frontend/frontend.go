// Package frontend takes a recording through the audio steps to its features, and does
// each step once for all the settings that agree up to it.
package frontend

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/slice"
	"earmark/harness/setting"
)

// Settings is all that decides a take's features.
type Settings struct {
	Audio    audio.Settings   `key:"audio"`
	Features feature.Settings `key:"features"`
}

// Front is [Settings] with a preset, made ready. It is safe for concurrent use.
type Front struct {
	Settings
	Key    string // equal for fronts that give the same features
	preset string
	noise  *audio.NoiseSource

	mutex      sync.Mutex
	extractors map[int]feature.Extractor // by rate
}

// New reads any noise file.
func New(s Settings) (*Front, error) {
	f := &Front{Settings: s, Key: setting.Key(s), extractors: map[int]feature.Extractor{}}
	f.preset = setting.Key(feature.Settings{Preset: s.Features.Preset})
	if s.Audio.Noise == nil {
		return f, nil
	}
	var err error
	if f.noise, err = s.Audio.Noise.Prepare(); err == nil {
		f.Key += fmt.Sprint(f.noise.Digest())
	}
	return f, err
}

// Unsuited is the error of feature settings that cannot work at a recording's rate.
type Unsuited struct {
	Front *Front
	Err   error
}

func (u *Unsuited) Error() string { return u.Err.Error() }

func (f *Front) extractor(rate int) (feature.Extractor, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.extractors[rate] == nil {
		extractor, err := f.Features.Preset.Value.ForRate(rate)
		if err != nil {
			return nil, &Unsuited{f, err}
		}
		f.extractors[rate] = extractor
	}
	return f.extractors[rate], nil
}

// Facts describe the stretch of sound that features were computed from.
type Facts struct {
	Recorded Format
	Rate     int32
	Seconds  float32
	Swing    float32 // from the lowest sample to the highest
	Short    bool    // the take is shorter than audio.length
	Silent   bool    // most of the cut lies before the onset
}

// Format is how a take was recorded.
type Format struct{ Rate, Channels int32 }

// Cut is what one front makes of one recording.
type Cut struct {
	Facts
	Features feature.Matrix
	Sound    audio.Signal // before added noise
}

// Random gives the stream from which a take's added noise is drawn, the same each time.
type Random func(audio.Channel) *rand.Rand

// Extract returns a cut for each front.
func Extract(recording audio.Recording, fronts []*Front, random Random) ([]Cut, error) {
	cuts := make([]Cut, len(fronts))
	jobs := make([]job, len(fronts))
	for i, front := range fronts {
		jobs[i] = job{front, &cuts[i]}
	}
	for _, jobs := range slice.GroupBy(jobs, func(j job) audio.Channel { return j.Audio.Channel }) {
		channel, err := recording.Pick(jobs[0].Audio.Channel)
		if err != nil {
			return nil, err
		}
		for _, jobs := range slice.GroupBy(jobs, func(j job) int { return j.Audio.Rate }) {
			whole := channel
			if rate := jobs[0].Audio.Rate; rate != 0 {
				whole = audio.Resample(channel, rate)
			}
			for _, jobs := range slice.GroupBy(jobs, func(j job) [2]audio.Mark { return [2]audio.Mark{j.Audio.Start, j.Audio.End} }) {
				if err := extract(whole, jobs, random); err != nil {
					return nil, err
				}
			}
		}
	}
	for i := range cuts {
		cuts[i].Recorded = Format{int32(recording.Rate), int32(len(recording.Channels))}
	}
	return cuts, nil
}

type job struct {
	*Front
	cut *Cut
}

// extract serves jobs that have one start and end.
func extract(whole audio.Signal, jobs []job, random Random) error {
	trimmed := jobs[0].Audio.Trim(whole)
	describe(whole, trimmed, jobs)
	// Only zeros, like no sound at all, leave no features.
	jobs = slices.DeleteFunc(jobs, func(j job) bool {
		return !slices.ContainsFunc(j.cut.Sound.Samples, func(sample float32) bool { return sample != 0 })
	})
	for _, jobs := range slice.GroupBy(jobs, func(j job) string {
		if j.noise != nil {
			return j.Key // its level follows the cut's, so lengths share nothing
		}
		return j.preset
	}) {
		first, samples := jobs[0], trimmed.Samples
		extractor, err := first.extractor(whole.Rate)
		if err != nil {
			return err
		}
		if first.noise != nil {
			samples = first.noise.Add(first.cut.Sound, random(first.Audio.Channel)).Samples
		}
		var lengths []int
		for _, j := range jobs {
			lengths = append(lengths, len(j.cut.Sound.Samples))
		}
		slices.Sort(lengths)
		lengths = slices.Compact(lengths)
		features := extractor(samples, lengths)
		for _, j := range jobs {
			j.cut.Features = j.Features.Pooled(features[slices.Index(lengths, len(j.cut.Sound.Samples))])
			if sum := float64(f32.Sum(j.cut.Features.Data)); math.IsNaN(sum) || math.IsInf(sum, 0) {
				return errors.New("its features are not finite numbers; are its samples far beyond full scale?")
			}
		}
	}
	return nil
}
