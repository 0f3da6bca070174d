package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

// Observe carries out the plan. The result holds the scores, and what was seen of the data
// on the way; [study.Derive] adds all that follows from them.
func (p *Plan) Observe(ctx context.Context, o Options) (*study.Result, error) {
	if err := p.restore(ctx, p.jobs.all, o.Progress, o.Work, o.Cache); err != nil {
		return nil, err
	}
	var shown []*study.FeatureSet
	if o.Sounds {
		shown = p.show()
	}
	if err := execute(ctx, p.jobs.all, o, saveIn(o.Cache)); err != nil {
		return nil, err
	}
	controls, err := p.controlAccuracies()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	result := &study.Result{Data: slice.Map(p.corpora.all, p.describe), Columns: len(p.corpora.all[0].Columns)}
	result.Kernels = p.kernels()
	for _, v := range p.evaluations {
		point, err := v.observe()
		if err != nil {
			return nil, err
		}
		point.Control, point.QuietControl = controls[v.control], controls[v.quietControl]
		result.Points = append(result.Points, point)
	}
	if o.Sounds {
		result.Map = p.evaluations[0].parts[0].training.shown.Map
		result.Sounds, err = study.GatherSounds(ctx, shown, newMeter(o.Progress, "spectra", 1).add)
	}
	return result, err
}

// show lets the study see each feature set as it is loaded. The first that reads audio gives the spectra.
func (p *Plan) show() (shown []*study.FeatureSet) {
	listening := false
	for _, f := range p.featureSets.all {
		f.shown = &study.FeatureSet{
			Dataset: f.Dataset, Inputs: f.inputs, Front: f.front, Seed: f.point.Seed,
			Trains: f.trains, Mapped: f == p.evaluations[0].parts[0].training,
		}
		if !listening && f.kind == pipeline.Audio {
			f.shown.Listen()
			listening = true
		}
		shown = append(shown, f.shown)
	}
	return shown
}

// kernels are several where shards ran on different processors.
func (p *Plan) kernels() (names []string) {
	for _, j := range p.jobs.all {
		for _, o := range j.outputs.all {
			names = append(names, o.Kernel)
		}
	}
	return slices.Sorted(slices.Values(slice.Distinct(names)))
}

func (p *Plan) describe(c *corpus) store.Data {
	var h hasher
	for _, label := range c.FurtherLabels() {
		for _, take := range c.Takes {
			h.texts(label, take.Labels[label])
		}
	}
	for _, r := range p.readings.all {
		if r.corpus == c {
			h.keys(r.digests...)
		}
	}
	return store.Data{
		Name: c.Name, Digest: fmt.Sprintf("xxh3:%x", h.sum().Bytes()), Credit: c.Credit, Simulated: c.Simulated,
		Users: len(c.roster.Users), Sessions: len(dataset.Distinct(c.Takes, "session")),
		Takes: len(c.Takes), Excluded: c.Excluded, OneSitting: c.oneSitting,
		FFmpeg: source.FFmpegVersion(c.Takes), Collection: c.Collection,
	}
}

// observe returns a point's scores, and its findings.
func (v *evaluation) observe() (point study.Point, err error) {
	point = v.findings()
	point.Shuffled = v.shuffled
	for _, o := range v.outputs() {
		point.Add(o.Diagnostics)
	}
	point.Scores, err = v.scores()
	return point, err
}

// Run computes the scores, and all that follows from them. It refuses a plan that cannot fit the memory.
func (p *Plan) Run(ctx context.Context, o Options) (*study.Result, error) {
	ctx, err := p.Fit(ctx)
	if err != nil {
		return nil, err
	}
	result, err := p.Observe(ctx, o)
	if err != nil {
		return nil, err
	}
	if o.Progress != nil {
		o.Progress("metrics", 0, 1)
	}
	return result, study.Derive(ctx, p.experiment, result)
}
