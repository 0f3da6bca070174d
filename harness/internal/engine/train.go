package engine

import (
	"context"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// Folding makes the fold whose models are to be kept, and any further folds that are only scored.
// The latter test nothing that the former does not.
type Folding func(*protocol.Roster) (kept protocol.Fold, further []protocol.Fold, err error)

// Trained is a fold's models, without thresholds, and what was seen of the fold.
type Trained struct {
	Model    *pipeline.Model
	Observed study.Point
	Further  *score.Set // nil without further folds
}

// Train evaluates one point of an experiment on the given folds, and keeps the models of the first.
func Train(
	ctx context.Context, e *experiment.Experiment, point *experiment.Point, folding Folding, o Options,
) (*Trained, error) {
	p := &Plan{experiment: e}
	v, further, err := p.addFolding(ctx, point, folding)
	if err != nil {
		return nil, err
	}
	if ctx, err = p.Fit(ctx); err != nil {
		return nil, err
	}
	if err := p.restore(ctx, nil, o.Progress); err != nil {
		return nil, err
	}
	p.describeSounds()
	kept := v.folds[0]
	freeOtherModels := func(o *output) error {
		if !slices.Contains(kept.outputs, o) {
			o.recogniser = nil
		}
		return nil
	}
	if err := execute(ctx, p.jobs.all, o, freeOtherModels); err != nil {
		return nil, err
	}
	t := &Trained{Model: &pipeline.Model{Simulated: v.corpus.Simulated}}
	t.Model.Parts = slice.Map(kept.outputs, (*output).modelPart)
	if cutting := point.Dataset.Cut; cutting != nil {
		t.Model.Cuts = &pipeline.Cuts{Settings: *cutting, WithoutMarks: cutting.WithoutMarks(v.corpus.Takes)}
	}
	if err := t.Model.KeepLive(v.corpus.Dataset, e.Record.YAML()); err != nil {
		return nil, err
	}
	if t.Observed, err = v.observe(); err != nil {
		return nil, err
	}
	if t.Model.Fusion, err = v.fusion(kept); err == nil && further != nil {
		t.Further, err = further.scores()
	}
	return t, err
}

func (p *Plan) addFolding(
	ctx context.Context, point *experiment.Point, folding Folding,
) (kept, further *evaluation, err error) {
	c, err := p.corpusFor(ctx, point)
	if err != nil {
		return nil, nil, err
	}
	fold, more, err := folding(c.roster)
	if err != nil {
		return nil, nil, err
	}
	s := newSplits(point, c, []protocol.Fold{fold})
	if kept, err = p.addPoint(point, c, s); err != nil {
		return nil, nil, err
	}
	if more != nil {
		others := *s // which shares the tests that are dropped as leaks
		others.folds = more
		if further, err = p.newEvaluation(point, &point.System, c, &others); err != nil {
			return nil, nil, err
		}
	}
	return kept, further, p.sample(ctx, 1)
}

func (o *output) modelPart() pipeline.ModelPart {
	front := o.tests.front
	part := pipeline.ModelPart{
		Input: o.InputKind(), Front: front.FrontSettings, ProbeRate: front.Probe.Rate, Probe: front.Probe.Samples,
		Columns: o.tests.Columns, Width: o.training.width, Learnt: o.job.revision.learnt, Recogniser: *o.recogniser,
	}
	if o.ReadsAudio() {
		part.Raw, part.Front.Audio.Rate = o.tests.point.Dataset.Raw, o.tests.takes[0].Facts.Rate
	}
	if o.tests.judged {
		part.Limits = o.job.limits(o.tests)
		part.Limits.Typical = quality.Learn(slice.Map(enrolledIn(o.job.fold), o.tests.forChecks))
	}
	return part
}
