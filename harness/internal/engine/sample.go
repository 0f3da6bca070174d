package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
)

const (
	mostTakes  = 8           // are sampled for an estimate, or to find one that gives features
	longestTry = time.Minute // of a take that is streamed, beyond the start of its cut
)

// trial is what one take's way through the pipeline shows.
type trial struct {
	rate    int
	seconds float64   // of the take; 1 without audio
	work    float64   // seconds for one worker to compute all its feature sets
	frames  []float64 // by feature set
}

// sample computes a few takes of every feature set, and estimates each output from them.
// That refuses unsuitable settings before any long work.
func (p *Plan) sample(ctx context.Context, takes int) error {
	for _, sets := range byReading(p.featureSets.all) {
		r := sets[0].reading
		var trials []trial
		frames := make([][]float64, len(sets)) // of the takes that gave any
		for i, f := range sets {
			if f.frames == 1 { // it is known to give vectors
				frames[i] = []float64{1}
			}
		}
		hasNone := func(counts []float64) bool { return counts == nil }
		for len(trials) < takes || len(trials) < mostTakes && slices.ContainsFunc(frames, hasNone) {
			t, err := r.try(sets, len(r.Takes)*(2*len(trials)+1)/(2*mostTakes))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			for i, count := range t.frames {
				if count > 0 {
					frames[i] = append(frames[i], count)
				}
			}
			trials = append(trials, t)
		}
		slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(a.work, b.work) })
		r.usual = trials[(len(trials)-1)/2]
		for i, f := range sets {
			f.frames = 1
			if frames[i] != nil {
				f.frames = slice.Median(frames[i])
			}
		}
	}
	if p.ownBytes == 0 {
		p.ownBytes = memory.Live()
	}
	for _, j := range p.jobs.all {
		for _, o := range j.outputs.all {
			if err := o.estimate(); err != nil {
				return err
			}
		}
	}
	return nil
}

// try scales what it finds in the opening of a long take to all of it.
func (r *reading) try(sets []*featureSet, take int) (trial, error) {
	var shared time.Duration
	if r.kind == pipeline.Audio {
		shared = source.SharedWork(r.Takes[take].Audio)
	}
	started := time.Now()
	content, err := r.load(take)
	if err != nil {
		return trial{}, err
	}
	tried := opening(content, sets)
	acquired, err := r.acquire(sets, take, tried)
	if err != nil && content.Stream != nil { // a refusal has to hold for the whole take
		tried = content
		acquired, err = r.acquire(sets, take, tried)
	}
	t := trial{rate: content.Recording.Rate, seconds: secondsOf(content)}
	t.work = shared.Seconds() + time.Since(started).Seconds()*t.seconds/secondsOf(tried)
	for i, a := range acquired {
		frames := float64(a.Features.Frames)
		if frames > 0 {
			sets[i].example = feature.Matrix{Frames: 1, Width: a.Features.Width, Widths: a.Features.Widths}
		}
		if frames > 1 {
			frames *= sets[i].cutSeconds(t.seconds) / sets[i].cutSeconds(secondsOf(tried))
		}
		t.frames, sets[i].width = append(t.frames, frames), max(sets[i].width, a.Features.Width)
	}
	r.inputs[take].Release(content)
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

// cutSeconds is how much the audio settings keep of a take, if its onset is at its start. It is never 0.
func (f *featureSet) cutSeconds(take float64) float64 {
	steps := f.front.Audio
	take = min(take, cmp.Or(steps.End.Time.Seconds(), take)) - steps.Start.Time.Seconds()
	return max(min(take, cmp.Or(steps.Length.Seconds(), take)), 0.001)
}
