package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
)

const (
	mostTakes   = 8           // are sampled for an estimate, or to find one that gives features
	mostWeighed = 2000        // takes, whose files' sizes tell how the lengths vary
	longestTry  = time.Minute // of a take that is streamed, beyond the start of its cut
)

// extent is what a few takes tell about all of a reading.
type extent struct {
	rate, channels int
	seconds        []float64 // of an even sample of the takes; 1 each without audio
	work           float64   // seconds for one worker to compute all feature sets of all takes
}

// trial is one take's way through the pipeline.
type trial struct {
	rate, channels int
	weight         float64 // as [source.Weight] gives it
	seconds, tried float64 // the take's length, and how much of it was used
	work           float64 // seconds
	acquired       []pipeline.Acquired
}

// sample computes a few takes of every feature set. That refuses unsuitable settings before
// any long work, and tells how large features are.
func (p *Plan) sample(ctx context.Context, takes int) error {
	for _, sets := range byReading(p.featureSets.all) {
		r := sets[0].reading
		var trials []trial
		frames := make([]int, len(sets))
		for len(trials) < takes || len(trials) < mostTakes && slices.Contains(frames, 0) {
			t, err := r.try(sets, len(r.Takes)*(2*len(trials)+1)/(2*mostTakes))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			for i, a := range t.acquired {
				frames[i] += a.Features.Frames
				sets[i].width = max(sets[i].width, a.Features.Width)
			}
			t.acquired = nil
			trials = append(trials, t)
		}
		r.extent = r.extentFrom(trials)
		for i, f := range sets {
			f.frames = f.usualFrames(frames[i], trials)
		}
	}
	if p.ownBytes == 0 {
		p.ownBytes = memory.Live()
	}
	return cmp.Or(p.checkShapes(), p.checkSizes())
}

func (r *reading) try(sets []*featureSet, take int) (trial, error) {
	started := time.Now()
	content, err := r.load(take)
	if err != nil {
		return trial{}, err
	}
	t := trial{rate: content.Recording.Rate, channels: len(content.Recording.Channels), weight: r.weight(take)}
	tried := opening(content, sets)
	t.acquired, err = r.acquire(sets, take, tried)
	if err != nil && content.Stream != nil { // a refusal has to hold for the whole take
		tried = content
		t.acquired, err = r.acquire(sets, take, tried)
	}
	t.seconds, t.tried, t.work = secondsOf(content), secondsOf(tried), time.Since(started).Seconds()
	r.inputs[take].Release(content, t.acquired)
	return t, err
}

// opening shortens a stream to what a trial needs.
func opening(content pipeline.Content, sets []*featureSet) pipeline.Content {
	if content.Stream != nil {
		start := slices.Max(slice.Map(sets, func(f *featureSet) time.Duration { return f.front.Audio.Start.Time }))
		shortened := *content.Stream
		shortened.Length = min(shortened.Length, audio.Samples(start+longestTry, shortened.Rate))
		content.Stream = &shortened
	}
	return content
}

// secondsOf is never 0, and is 1 without audio.
func secondsOf(content pipeline.Content) float64 {
	switch {
	case content.Stream != nil:
		return float64(content.Stream.Length) / float64(content.Stream.Rate)
	case content.Recording.Channels != nil:
		return float64(max(len(content.Recording.Channels[0]), 1)) / float64(content.Recording.Rate)
	}
	return 1
}

func (r *reading) weight(take int) float64 {
	if r.kind != pipeline.Audio {
		return 1
	}
	return source.Weight(r.Takes[take].Audio)
}

func (r *reading) extentFrom(trials []trial) (e extent) {
	for _, t := range trials {
		e.rate, e.channels = max(e.rate, t.rate), max(e.channels, t.channels)
	}
	secondsByWeight := slice.Median(slice.Map(trials, func(t trial) float64 { return t.seconds / t.weight }))
	weighed := min(len(r.Takes), mostWeighed)
	for i := range weighed {
		e.seconds = append(e.seconds, secondsByWeight*r.weight(i*len(r.Takes)/weighed))
	}
	workBySecond := slice.Median(slice.Map(trials, func(t trial) float64 { return t.work / t.tried }))
	e.work = workBySecond * stat.Mean(e.seconds, nil) * float64(len(r.Takes))
	return e
}

// usualFrames scales the frames of the trials to a take of the mean length.
func (f *featureSet) usualFrames(frames int, trials []trial) float64 {
	if frames <= len(trials) {
		return 1
	}
	tried := stat.Mean(slice.Map(trials, func(t trial) float64 { return f.cutSeconds(t.tried) }), nil)
	return float64(frames) / float64(len(trials)) * f.usualSeconds() / tried
}

func (f *featureSet) usualSeconds() float64 {
	return stat.Mean(slice.Map(f.seconds, f.cutSeconds), nil)
}

// cutSeconds is how much the audio settings keep of a take, if its onset is at its start. It is never 0.
func (f *featureSet) cutSeconds(take float64) float64 {
	steps := f.front.Audio
	take = min(take, cmp.Or(steps.End.Time.Seconds(), take)) - steps.Start.Time.Seconds()
	return max(min(take, cmp.Or(steps.Length.Seconds(), take)), 0.001)
}

func (p *Plan) checkShapes() error {
	for _, v := range p.evaluations {
		for _, part := range v.parts {
			if part.Classifier.Fitter().Needs().Vectors && max(part.training.frames, part.tests.frames) > 1 {
				return v.point.Blame("system.classifier", pipeline.NeedsVectors(part.Part))
			}
		}
	}
	return nil
}
