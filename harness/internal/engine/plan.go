package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// MaxScores bounds the scores of one run, which are all held in memory.
const MaxScores = 1_000_000_000

// Plan is an experiment's work, checked against its data. It can be carried out once.
type Plan struct {
	experiment  *experiment.Experiment
	evaluations []*evaluation // one for each point

	corpora     keyed[*corpus]
	splits      keyed[*splits]
	readings    keyed[*reading]
	featureSets keyed[*featureSet]
	jobs        keyed[*job]
	controls    keyed[*evaluation]
	files       keyed[cache.Key] // the digests of files that settings name

	scores   int
	planning time.Duration // how long NewPlan took
}

// splits are the folds of one protocol on one corpus.
type splits struct {
	key      cache.Key
	folds    []protocol.Fold
	warnings []string
}

// evaluation is one system under one protocol.
type evaluation struct {
	point   *experiment.Point
	corpus  *corpus
	splits  *splits
	parts   []plannedPart
	folds   []plannedFold
	control *evaluation // nil without audio
}

// plannedPart is a part of a system, with the features of its training takes and of its tests.
type plannedPart struct {
	pipeline.Part
	backEndKey      cache.Key
	training, tests *featureSet
}

// plannedFold is a fold, and where its scores come from.
type plannedFold struct {
	protocol.Fold
	outputs []*output     // one for each part
	inner   []plannedFold // whose scores give the weights of a fusion
}

// NewPlan lists the data, makes the folds and tries the settings on one take.
func NewPlan(ctx context.Context, e *experiment.Experiment) (*Plan, error) {
	p, started := &Plan{experiment: e}, time.Now()
	for i := range e.Points {
		point := &e.Points[i]
		c, err := p.corpusFor(ctx, point)
		if err != nil {
			return nil, err
		}
		key := derive(c.key, setting.Key(point.Protocol))
		s, err := p.splits.get(key, func() (*splits, error) {
			folds, warnings, err := point.Protocol.Folds(c.roster, point.Seed)
			return &splits{key, folds, warnings}, point.Blame("protocol", err)
		})
		if err != nil {
			return nil, err
		}
		if err := p.addPoint(point, c, s); err != nil {
			return nil, err
		}
	}
	_, err := p.sample(ctx, 1)
	p.planning = time.Since(started)
	return p, err
}

// addPoint plans a point, its control and its leak check.
func (p *Plan) addPoint(point *experiment.Point, c *corpus, s *splits) error {
	v, err := p.newEvaluation(point, &point.System, c, s)
	if err != nil {
		return err
	}
	for _, part := range v.parts {
		part.training.watchForLeaks(s)
	}
	p.evaluations = append(p.evaluations, v)
	v.control, err = p.controlFor(v)
	return err
}

func (p *Plan) newEvaluation(
	point *experiment.Point, system *pipeline.System, c *corpus, s *splits,
) (*evaluation, error) {
	v := &evaluation{point: point, corpus: c, splits: s}
	for _, part := range system.Parts() {
		trainingAudio, testAudio := point.AudioFor(part)
		training, err := p.featuresFor(point, c, part, trainingAudio)
		if err != nil {
			return nil, err
		}
		tests, err := p.featuresFor(point, c, part, testAudio)
		if err != nil {
			return nil, err
		}
		v.parts = append(v.parts, plannedPart{part, contentKey(p, part.BackEnd()), training, tests})
	}
	for _, fold := range s.folds {
		if err := p.addFold(v, fold, system.LearnsWeights()); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// addFold plans a fold. Leave-one-user-out folds come as one, and are planned as one,
// unless a part learns from the enrolled users and so differs with who is left out.
func (p *Plan) addFold(v *evaluation, shared protocol.Fold, learnsWeights bool) error {
	var inner []plannedFold
	if learnsWeights {
		for _, fold := range shared.Inner(v.corpus.roster) {
			inner = append(inner, p.planFold(v.parts, fold, fold, nil))
		}
	}
	folds := []protocol.Fold{shared}
	if slices.ContainsFunc(v.parts, plannedPart.learnsFromEnrolled) {
		if p.scores+len(shared.LeftOut)*len(shared.Tests)*len(shared.Enrolments) > MaxScores {
			return v.point.Blame("system", errors.New("learns from the enrolled users, so every left-out user needs "+
				"models of their own, and that is past the limit on scores; use session-split or user_folds"))
		}
		folds = shared.Apart()
	}
	for _, fold := range folds {
		v.folds = append(v.folds, p.planFold(v.parts, fold, shared, inner))
	}
	if p.scores > MaxScores {
		return v.point.Blame("protocol", fmt.Errorf("the run would hold more scores than the limit of %d; "+
			"use user_folds, fewer splits or a smaller sweep", MaxScores))
	}
	return nil
}

func (part plannedPart) learnsFromEnrolled() bool { return part.LearnsFrom(classifier.EnrolledUsers) }

// planFold finds each part's output. Parts that can do so work on the shared fold that this one was taken from.
func (p *Plan) planFold(parts []plannedPart, fold, shared protocol.Fold, inner []plannedFold) plannedFold {
	planned := plannedFold{Fold: fold, inner: inner}
	for _, part := range parts {
		source := shared
		if part.learnsFromEnrolled() {
			source = fold
		}
		planned.outputs = append(planned.outputs, p.outputFor(part, source))
	}
	return planned
}
