package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/exchange/prepare"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// standIn plans a part whose scores come from another program with the cheapest features there are,
// so that its takes are still read and checked for leaks. Its classifier is never trained.
func standIn(part pipeline.Part, c *corpus) pipeline.Part {
	cheapest := confound.LevelAndDuration(part.Audio)
	part.Classifier = cheapest.Classifier
	if c.Takes[0].Audio != nil {
		part.Features = cheapest.Features
	} else if c.Takes[0].Values == nil && c.Takes[0].Keys != nil {
		preset := setting.Choice[feature.Method]{Name: "keystrokes", Value: &feature.Keystrokes{}}
		part.Features = &feature.Settings{Preset: preset, Pool: "mean"}
	}
	return part
}

// subject digests the takes and the point's audio settings. It leaves out the system, whose place the other
// program takes, and where files lie, since that program often runs on another computer.
func (v *evaluation) subject(ctx context.Context) (prepare.Subject, error) {
	takes := v.corpus.Takes
	digests := make([]cache.Key, len(takes))
	err := parallel.For(ctx, len(takes), func(i int) (err error) {
		if takes[i].Audio != nil {
			digests[i], err = takes[i].Audio.Digest()
		}
		digests[i] = derive(digests[i], fmt.Sprint(takes[i].Values))
		if takes[i].Audio == nil && takes[i].Values == nil {
			digests[i] = derive(digests[i], fmt.Sprint(takes[i].Keys, v.point.TestKeys))
		}
		return err
	})
	var h hasher
	h.keys(digests...)
	training, tests := v.point.AudioFor(pipeline.Part{})
	for _, steps := range []audio.Settings{training, tests} {
		if steps.Noise != nil {
			noise := *steps.Noise
			h.keys(cache.DigestPath(string(noise.File)))
			h.number(v.point.Seed)
			noise.File, steps.Noise = "", &noise
		}
		h.texts(setting.Key(steps))
	}
	return prepare.Subject{Roster: v.corpus.roster, Sound: h.sum()}, err
}

// readOutsideScores fills the outputs of every part that has system.scores.
func (p *Plan) readOutsideScores(ctx context.Context) error {
	files := map[string]*prepare.Trials{}
	for _, v := range p.evaluations {
		for i, part := range v.parts {
			path := string(part.Scores)
			if path == "" {
				continue
			}
			var err error
			if files[path] == nil {
				files[path], err = prepare.ReadTrials(path)
			}
			if err == nil {
				err = v.fillOutside(ctx, i, files[path])
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *evaluation) fillOutside(ctx context.Context, part int, trials *prepare.Trials) error {
	subject, err := v.subject(ctx)
	if err != nil {
		return err
	}
	roster, known := v.corpus.roster, map[string]bool{}
	for _, fold := range v.folds {
		for _, each := range append(fold.Inner(roster), fold.Fold) {
			known[subject.FoldID(each)] = true
		}
	}
	if err := trials.CheckFolds(known); err != nil {
		return err
	}
	for _, fold := range v.folds {
		if err := fold.outputs[part].fillOutside(trials, subject, fold.Fold); err != nil {
			return err
		}
	}
	for _, inner := range v.innerFolds() {
		err := inner.outputs[part].fillOutside(trials, subject, inner.Fold)
		if errors.Is(err, prepare.ErrNoSuchFold) {
			return v.point.Blame("system.fuse", fmt.Errorf("learns its weights on inner folds, which %s lacks; "+
				`give each system a weight, or use "earmark prepare --for-fusion"`, v.parts[part].Scores))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *output) fillOutside(trials *prepare.Trials, subject prepare.Subject, fold protocol.Fold) (err error) {
	if o.scores, err = trials.Scores(subject, fold); err != nil {
		return err
	}
	if o.job.bad == nil {
		o.job.bad = map[*featureSet]map[int]quality.Failure{}
	}
	o.job.bad[o.tests] = map[int]quality.Failure{}
	for i, row := range o.rows {
		if !slices.ContainsFunc(o.row(i), func(score float64) bool { return score > math.Inf(-1) }) {
			o.job.bad[o.tests][row.Takes[0]] = quality.Failure{Kind: "no score from the other program"}
		}
	}
	return nil
}

// Prepare computes what another program needs to score an experiment's only point. With
// forFusion, that includes the inner folds on which the weights of a fusion are learnt.
func Prepare(ctx context.Context, e *experiment.Experiment, forFusion bool, o Options) (*prepare.Handover, error) {
	point, err := e.OnePoint("prepare hands over one sweep point",
		func(s experiment.Setup) experiment.Setup { return s })
	switch {
	case err != nil:
		return nil, err
	case point.System.Fuse != nil:
		return nil, point.Blame("system.fuse", errors.New("prepare hands over one set of features; choose one system"))
	case point.System.Augment != nil:
		return nil, point.Blame("system.augment", errors.New("prepare hands over no copies; leave augment out"))
	}
	p := &Plan{experiment: e, handsOver: true, forFusion: forFusion}
	if err := p.addPoints(ctx, []experiment.Point{point}); err != nil {
		return nil, err
	}
	if ctx, err = p.Fit(ctx); err != nil {
		return nil, err
	}
	v := p.evaluations[0]
	part := v.parts[0]
	if err := p.restore(ctx, nil, o.Progress); err != nil {
		return nil, err
	}
	defer o.Cache.Trim()
	if err := loadAll(ctx, slices.Compact([]*featureSet{part.training, part.tests}), o); err != nil {
		return nil, err
	}
	h := &prepare.Handover{Data: v.corpus.Dataset}
	if h.Subject, err = v.subject(ctx); err != nil {
		return nil, err
	}
	if part.Scores == "" {
		h.Features = part.training.features
	}
	if part.Scores == "" && part.tests != part.training {
		h.TestFeatures = part.tests.features
	}
	for _, fold := range slices.Concat(v.folds, v.innerFolds()) {
		if err := fold.outputs[0].job.checkTakes(); err != nil {
			return nil, err
		}
		h.Folds = append(h.Folds, prepare.Fold{
			Fold:          fold.Fold,
			FailsTraining: func(take int) bool { return fold.trainingFailure(take) != "" },
			FailsTest:     func(take int) bool { return fold.testFailure(take) != "" },
		})
	}
	observed := study.Point{Warnings: slices.Concat(v.planWarnings(), v.takeWarnings())}
	v.noteFailures(&observed)
	h.Warnings = observed.AllWarnings()
	return h, nil
}
