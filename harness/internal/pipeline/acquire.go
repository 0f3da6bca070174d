package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/validity/quality"
)

// Explain adds to a failure of this front the length that a take needs if it was too short.
func (f *Front) Explain(failure feature.Failure) quality.Failure {
	frame := f.Features.Traits().Frame
	if failure != quality.TooShort || frame == (feature.Span{}) {
		return quality.Failure{Kind: failure}
	}
	return quality.Failure{Kind: failure, Detail: "shorter than one frame of " + frame.String()}
}

// Acquired is what one front makes of one take.
type Acquired struct {
	Features feature.Matrix  // without frames after a failure
	Failure  feature.Failure // why the take cannot be used, or empty
	Facts    Facts           // of the cut; zero without audio
	Sound    audio.Signal    // the cut, before added noise
}

// Acquire loads the input, and returns what a front makes of it.
func (in Input) Acquire(front *Front) (Acquired, error) {
	content, err := in.Load()
	if err != nil {
		return Acquired{}, err
	}
	acquired, err := Acquire(in, content, []*Front{front})
	if err != nil {
		return Acquired{}, err
	}
	return acquired[0], nil
}

// Acquire returns what each front makes of an input's content. It does each
// step once for all the fronts that agree up to that step.
func Acquire(in Input, content Content, fronts []*Front) ([]Acquired, error) {
	acquired, err := acquireOwn(in, content, fronts)
	for i, front := range fronts {
		if err == nil && front.Features.Join != nil && in.Joined != nil {
			err = front.joinFurther(in, content, &acquired[i])
		}
	}
	return acquired, err
}

func acquireOwn(in Input, content Content, fronts []*Front) ([]Acquired, error) {
	acquired, tasks := make([]Acquired, len(fronts)), make([]task, len(fronts))
	for i, front := range fronts {
		tasks[i] = task{front, &acquired[i]}
	}
	if in.Kind != Audio {
		for i, front := range fronts {
			acquired[i] = withoutSound(front.Features, in.Take, content.Values)
		}
		return acquired, nil
	}
	steps := func(t task) audio.Settings {
		return audio.Settings{Channel: t.Audio.Channel, Offset: t.Audio.Offset, Rate: t.Audio.Rate}
	}
	for _, tasks := range slice.GroupBy(tasks, steps) {
		whole, err := content.signal(tasks[0].Audio)
		if err == nil {
			err = acquireCuts(in.Take, whole, tasks)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.Name(), err)
		}
	}
	for i := range acquired {
		acquired[i].Facts.Recorded = quality.RecorderOf(content.Recording)
		if in.Take.Failure != "" {
			acquired[i].Features, acquired[i].Failure = feature.Matrix{}, feature.Failure(in.Take.Failure)
		}
	}
	return acquired, nil
}

// task is one front's work on one take.
type task struct {
	*Front
	result *Acquired
}

// withoutSound makes features of a take's logged keys, or else of its ready-made values.
func withoutSound(s feature.Settings, take *dataset.Take, values feature.Matrix) (a Acquired) {
	if logged, ok := s.Preset.Value.(feature.Logged); ok {
		values, a.Failure = logged.OfKeys(take.Keys)
		a.Failure = cmp.Or(feature.Failure(take.Failure), a.Failure)
	}
	if a.Failure == "" {
		a.finish(s, values)
	}
	return a
}

func (a *Acquired) finish(s feature.Settings, features feature.Matrix) {
	a.Features = s.Pooled(features)
	if features.Frames == 0 {
		a.Failure = quality.TooShort
	}
}

// acquireCuts serves tasks that have one signal, and may cut it differently.
func acquireCuts(take *dataset.Take, whole audio.Signal, tasks []task) error {
	facts := quality.Measure(whole)
	marks := func(t task) audio.Settings {
		return audio.Settings{Start: t.Audio.Start, End: t.Audio.End, Bumps: t.Audio.Bumps}
	}
	for _, tasks := range slice.GroupBy(tasks, marks) {
		trimmed := tasks[0].Audio.Trim(whole)
		cutToLengths(whole, trimmed, &facts, tasks)
		audible := slices.DeleteFunc(tasks, func(t task) bool { return t.result.Failure != "" })
		for _, tasks := range slice.GroupBy(audible, func(t task) string { return t.sharedKey }) {
			if err := extract(take, trimmed, tasks); err != nil {
				return err
			}
		}
	}
	return nil
}

// wholePreset makes features from what the checks have measured of the whole take, and reads no samples.
type wholePreset interface {
	OfWhole(*quality.Facts) feature.Matrix
}

// extract serves tasks that differ only in length and pooling. They come shortest first.
func extract(take *dataset.Take, trimmed audio.Signal, tasks []task) error {
	first, samples := tasks[0], trimmed.Samples
	if preset, ok := first.Features.Preset.Value.(wholePreset); ok {
		for _, t := range tasks {
			t.result.finish(t.Features, preset.OfWhole(t.result.Facts.Whole))
		}
		return nil
	}
	extractor, err := first.extractorFor(trimmed.Rate)
	if err != nil {
		return err
	}
	if first.noise != nil {
		channel := first.Audio.Channel.String()
		random := parallel.Random(first.seed, "added noise", take.User, take.Session, take.Take, channel)
		samples = first.noise.Add(first.result.Sound, random).Samples
	}
	lengths := slices.Compact(slice.Map(tasks, func(t task) int { return len(t.result.Sound.Samples) }))
	features, errs := extractor(samples, lengths)
	for _, t := range tasks {
		i := slices.Index(lengths, len(t.result.Sound.Samples))
		if errors.As(errs[i], &t.result.Failure) {
			continue
		}
		if errs[i] != nil {
			return errs[i]
		}
		own := features[i] // a plug-in may return the samples themselves, whose memory later takes reuse
		own.Data, own.Variances = slices.Clone(own.Data), slices.Clone(own.Variances)
		t.result.finish(t.Features, own)
		t.result.Facts.ProbeFound = t.Features.Traits().Needs == feature.Probe
		if t.Profiles {
			heard := audio.Signal{Rate: trimmed.Rate, Samples: samples[:lengths[i]]}
			t.result.Facts.Profile = new(quality.ProfileOf(heard))
		}
		if sum := float64(f32.Sum(t.result.Features.Data)); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return errors.New("its features are not finite numbers; are its samples far beyond full scale?")
		}
	}
	return nil
}
