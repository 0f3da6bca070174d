package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/internal/validity/leak"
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

	handsOver bool // the plan is for prepare
	forFusion bool // plan inner folds, though no fusion asks for them

	scores   int
	ownBytes float64       // that the plan itself holds: the takes, the folds and the front ends' tables
	planning time.Duration // how long NewPlan took
}

// splits are the folds of one protocol on one corpus.
type splits struct {
	key      cache.Key
	folds    []protocol.Fold
	warnings []string
	sittings audit.Findings
	leaks    *leak.Screen
}

// evaluation is one system under one protocol.
type evaluation struct {
	point  *experiment.Point
	corpus *corpus
	splits *splits
	parts  []plannedPart
	folds  []plannedFold

	control, quietControl *evaluation      // nil without audio
	shuffled              []study.Shuffled // for metrics.importance
}

// plannedPart is a part of a system, with the features of its training takes and of its tests.
type plannedPart struct {
	pipeline.Part
	point           *experiment.Point // for messages
	backEndKey      cache.Key
	training, tests *featureSet
	copies          []*featureSet // of the training takes
	outside         bool          // another program scores it, and may learn from all that a fold holds
	shuffle         shuffle       // of its tests; mostly none
}

// plannedFold is a fold, and where its scores come from.
type plannedFold struct {
	protocol.Fold
	outputs []*output   // one for each part
	inner   *innerFolds // nil unless a fusion learns its weights

	retrained []retraining // without the background users who attack it
}

// innerFolds give the held-out scores from which a fusion learns. Several folds may share them.
type innerFolds struct {
	folds  []plannedFold
	fusion *pipeline.Fusion // once it is learnt
}

// NewPlan lists the data, makes the folds and tries the settings on one take.
func NewPlan(ctx context.Context, e *experiment.Experiment) (*Plan, error) {
	p, started := &Plan{experiment: e}, time.Now()
	err := p.addPoints(ctx, e.Points)
	if err == nil {
		err = p.readOutsideScores(ctx)
	}
	if err == nil {
		err = p.planImportance()
	}
	p.planning = time.Since(started)
	return p, err
}

// Points lists what is planned, with the warnings that need no work.
func (p *Plan) Points() (points []study.Planned, warnings []string) {
	for _, v := range p.evaluations {
		points = append(points, study.Planned{Point: v.point, Data: v.corpus.Dataset, Folds: v.splits.folds})
		warnings = append(warnings, v.planWarnings()...)
	}
	return points, slice.Distinct(warnings)
}

func (p *Plan) addPoints(ctx context.Context, points []experiment.Point) error {
	for i := range points {
		point := &points[i]
		c, err := p.corpusFor(ctx, point)
		if err != nil {
			return err
		}
		key := derive(c.key, setting.Key(point.Protocol))
		s, err := p.splits.get(key, func() (*splits, error) {
			folds, warnings, err := point.Protocol.Folds(c.roster, point.Seed)
			if err := cmp.Or(err, audit.CheckTakes(c.roster, folds)); err != nil {
				return nil, point.Blame("protocol", err)
			}
			s := newSplits(point, c, folds)
			s.key, s.warnings = key, warnings
			return s, nil
		})
		if err != nil {
			return err
		}
		v, err := p.addPoint(point, c, s)
		if err == nil {
			err = p.planControls(v)
		}
		if err != nil {
			return err
		}
	}
	return p.sample(ctx, 1)
}

func newSplits(point *experiment.Point, c *corpus, folds []protocol.Fold) *splits {
	return &splits{
		folds: folds, sittings: audit.Sittings(c.roster, folds, point.Dataset.Sessions),
		leaks: &leak.Screen{Drops: point.Protocol.Leaks == "drop"},
	}
}

// addPoint plans a point and its leak check.
func (p *Plan) addPoint(point *experiment.Point, c *corpus, s *splits) (*evaluation, error) {
	if err := study.CheckBy(&point.Setup, c.FurtherLabels()); err != nil {
		return nil, point.Blame("metrics", err)
	}
	v, err := p.newEvaluation(point, &point.System, c, s)
	if err != nil {
		return nil, err
	}
	for _, part := range v.parts {
		part.tests.judged = part.ReadsAudio() && part.Scores == "" && !part.tests.front.Audio.KeepsBadTakes()
		part.training.splits = slice.Distinct(append(part.training.splits, s))
	}
	p.evaluations = append(p.evaluations, v)
	return v, nil
}

func (p *Plan) newEvaluation(
	point *experiment.Point, system *pipeline.System, c *corpus, s *splits,
) (*evaluation, error) {
	v := &evaluation{point: point, corpus: c, splits: s}
	for _, part := range system.Parts() {
		planned, err := p.planPart(point, c, part)
		if err != nil {
			return nil, err
		}
		v.parts = append(v.parts, planned)
	}
	for _, fold := range s.folds {
		if err := p.addFold(v, fold, system.LearnsWeights() || p.forFusion); err != nil {
			return nil, err
		}
	}
	return v, v.checkEnrolments()
}

func (p *Plan) planPart(point *experiment.Point, c *corpus, part pipeline.Part) (planned plannedPart, err error) {
	if part.Scores != "" {
		part = standIn(part, c)
	}
	planned = plannedPart{Part: part, point: point, backEndKey: contentKey(p, part.BackEnd())}
	planned.outside = p.handsOver || part.Scores != ""
	trainingAudio, testAudio := point.AudioFor(part)
	if planned.training, err = p.featuresFor(point, c, part, trainingAudio); err != nil {
		return planned, err
	}
	tested, _ := point.ForTests(part)
	if planned.tests, err = p.featuresFor(point, c, tested, testAudio); err != nil {
		return planned, err
	}
	planned.copies, err = p.copiesFor(point, planned)
	return planned, err
}

// learnsFromEnrolled reports whether a user's scores in a fold depend on who else is enrolled.
// Without a background, the enrolled users take its place.
func (part plannedPart) learnsFromEnrolled(fold protocol.Fold) bool {
	return part.outside || part.LearnsFrom(classifier.EnrolledUsers) ||
		part.training.front.Features.Traits().Learn != nil ||
		part.LearnsFrom(classifier.BackgroundUsers) && fold.Background == nil
}

// addFold plans one of the protocol's folds. Under leave-one-user-out, that is a bundle of a fold for each
// stranger. It is planned as one, unless something is learnt from the enrolled users, who differ with the stranger.
func (p *Plan) addFold(v *evaluation, bundle protocol.Fold, learnsWeights bool) error {
	roster := v.corpus.roster
	weightsDiffer := learnsWeights && bundle.LeftOut != nil && bundle.Background == nil
	modelsDiffer := slices.ContainsFunc(v.parts, func(part plannedPart) bool { return part.learnsFromEnrolled(bundle) })
	unbundled := []protocol.Fold{bundle}
	if weightsDiffer || modelsDiffer {
		if p.scores+len(bundle.LeftOut)*len(bundle.Tests)*len(bundle.Enrolments) > MaxScores {
			return v.point.Blame("system", errors.New("learns from the enrolled users, so every left-out user needs "+
				"models of their own, and that is past the limit on scores; use session-split or user_folds"))
		}
		unbundled = bundle.Apart()
	}
	if err := v.checkOthers(unbundled[0]); err != nil {
		return err
	}
	var inner *innerFolds
	if learnsWeights && !weightsDiffer {
		inner = &innerFolds{}
		for _, heldOut := range bundle.Inner(roster) {
			inner.folds = append(inner.folds, p.planFold(v.parts, heldOut, heldOut))
		}
	}
	for _, fold := range unbundled {
		if weightsDiffer {
			heldOut := fold.Inner(roster)[0]
			heldOutOfEveryone := protocol.Fold{Enrolments: bundle.Enrolments}.Inner(roster)[0]
			inner = &innerFolds{folds: []plannedFold{p.planFold(v.parts, heldOut, heldOutOfEveryone)}}
		}
		planned := p.planFold(v.parts, fold, bundle)
		planned.inner, planned.retrained = inner, p.planAttacks(v, fold)
		v.folds = append(v.folds, planned)
	}
	if p.scores > MaxScores {
		return v.point.Blame("protocol", fmt.Errorf("the run would hold more scores than the limit of %d; "+
			"use user_folds, fewer splits or a smaller sweep", MaxScores))
	}
	return nil
}

// planFold finds each part's output. A part that learns each user alone works on the bundle that the fold is from.
func (p *Plan) planFold(parts []plannedPart, fold, bundle protocol.Fold) plannedFold {
	planned := plannedFold{Fold: fold}
	for _, part := range parts {
		trainedOn := bundle
		if part.learnsFromEnrolled(fold) {
			trainedOn = fold
		}
		planned.outputs = append(planned.outputs, p.outputFor(part, trainedOn))
	}
	return planned
}

// innerFolds lists each of the evaluation's inner folds once.
func (v *evaluation) innerFolds() (folds []plannedFold) {
	var last *innerFolds // folds that share them are neighbours
	for _, fold := range v.folds {
		if fold.inner != nil && fold.inner != last {
			folds, last = append(folds, fold.inner.folds...), fold.inner
		}
	}
	return folds
}
