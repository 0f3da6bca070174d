package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/frontend"
	"earmark/harness/internal/source"
	"earmark/harness/internal/system"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// MaxScores bounds the scores of one run, which are all held in memory.
const MaxScores = 1_000_000_000

// Plan is an experiment's work, checked against its data. It can be carried out once.
type Plan struct {
	experiment  *experiment.Experiment
	evaluations []*evaluation // one for each point

	corpora  ordered[*corpus]
	splits   ordered[splits]
	inputs   ordered[*input]
	views    ordered[*view]
	jobs     ordered[*job]
	controls ordered[*evaluation]
	scores   int
	planning time.Duration // that it took to make
}

// ordered remembers one value for each key, in the order first asked for.
type ordered[T any] struct {
	all   []T
	byKey map[string]T
}

func (o *ordered[T]) get(key string, create func() (T, error)) (T, error) {
	if value, ok := o.byKey[key]; ok {
		return value, nil
	}
	value, err := create()
	if err == nil {
		if o.byKey == nil {
			o.byKey = map[string]T{}
		}
		o.all, o.byKey[key] = append(o.all, value), value
	}
	return value, err
}

type corpus struct {
	*dataset.Dataset
	roster   *protocol.Roster
	scored   []score.Take
	modelIDs map[string]int // by training takes
}

type splits struct {
	folds    []protocol.Fold
	warnings []string
}

// evaluation is one system under one protocol.
type evaluation struct {
	point   *experiment.Point
	corpus  *corpus
	splits  splits
	parts   []part
	rounds  []round
	control *evaluation // nil without audio
}

// part is a system that is no fusion, with the features of its training takes and of its tests.
type part struct {
	system.Part
	training, tests *view
}

// round is one fold, and where its scores come from.
type round struct {
	fold    protocol.Fold
	outputs []*output // one for each part
	inner   []round   // whose scores give the weights of a fusion
}

// NewPlan lists the data, makes the folds and tries the settings on one take.
func NewPlan(ctx context.Context, e *experiment.Experiment) (*Plan, error) {
	p, started := &Plan{experiment: e}, time.Now()
	for i := range e.Points {
		point := &e.Points[i]
		c, err := p.corpus(ctx, point)
		if err != nil {
			return nil, err
		}
		s, err := p.splits.get(fmt.Sprintf("%p %d %s", c, point.Seed, setting.Key(point.Protocol)), func() (splits, error) {
			folds, warnings, err := point.Protocol.Folds(c.roster, point.Seed)
			return splits{folds, warnings}, point.Blame("protocol", err)
		})
		if err != nil {
			return nil, err
		}
		if err := p.add(point, c, s); err != nil {
			return nil, err
		}
	}
	_, err := p.sample(ctx, 1)
	p.planning = time.Since(started)
	return p, err
}

func (p *Plan) corpus(ctx context.Context, point *experiment.Point) (*corpus, error) {
	return p.corpora.get(fmt.Sprint(point.Seed, setting.Key(point.Dataset)), func() (*corpus, error) {
		data, err := source.Load(ctx, point.Dataset, point.Seed)
		if _, inSettings := errors.AsType[*setting.KeyError](err); inSettings {
			return nil, point.Blame("dataset", err)
		} else if err != nil {
			return nil, err
		}
		if data.Probe != nil { // which only the report reads, after all the work
			if _, err := data.Probe.Digest(); err != nil {
				return nil, err
			}
		}
		c := &corpus{Dataset: data, roster: protocol.NewRoster(data.Takes), modelIDs: map[string]int{}}
		for i, take := range data.Takes {
			c.scored = append(c.scored, score.Take{Path: take.Place(), User: c.roster.UserOf[i], Session: take.Session, Take: take.Take, Labels: take.Labels})
		}
		return c, nil
	})
}

// add plans a point, its control and its leak check.
func (p *Plan) add(point *experiment.Point, c *corpus, s splits) error {
	v, err := p.evaluate(point, &point.System, c, s)
	if err != nil {
		return err
	}
	for _, each := range v.parts {
		each.training.guard(s.folds)
	}
	p.evaluations = append(p.evaluations, v)
	v.control, err = p.control(v)
	return err
}

func (p *Plan) evaluate(point *experiment.Point, s *system.Settings, c *corpus, splits splits) (*evaluation, error) {
	v := &evaluation{point: point, corpus: c, splits: splits}
	for _, each := range s.Parts() {
		trainingAudio, testAudio := point.AudioFor(each)
		training, err := p.view(point, c, each, trainingAudio)
		if err != nil {
			return nil, err
		}
		tests, err := p.view(point, c, each, testAudio)
		if err != nil {
			return nil, err
		}
		v.parts = append(v.parts, part{each, training, tests})
	}
	// Models that learn from all the enrolled users differ with who is left out.
	apart := slices.ContainsFunc(v.parts, func(each part) bool { return each.LearnsFrom(classifier.Enrolled) })
	for _, shared := range splits.folds {
		var inner []round
		if s.LearnsWeights() {
			for _, fold := range shared.Inner(c.roster) {
				inner = append(inner, p.round(v.parts, fold, fold, nil))
			}
		}
		folds := []protocol.Fold{shared}
		if apart && p.scores+len(shared.LeftOut)*len(shared.Tests)*len(shared.Enrolments) > MaxScores {
			return nil, point.Blame("system", errors.New("learns from the enrolled users, so every left-out user needs models of their own, and that is past the limit on scores; use session-split or user_folds"))
		} else if apart {
			folds = shared.Apart(c.roster)
		}
		for _, fold := range folds {
			v.rounds = append(v.rounds, p.round(v.parts, fold, shared, inner))
		}
		if p.scores > MaxScores {
			return nil, point.Blame("protocol", fmt.Errorf("the run would hold more scores than the limit of %d; use user_folds, fewer splits or a smaller sweep", MaxScores))
		}
	}
	return v, nil
}

// round plans a fold. Parts that can do so work on the shared fold that it was taken from.
func (p *Plan) round(parts []part, fold, shared protocol.Fold, inner []round) round {
	r := round{fold: fold, inner: inner}
	for _, each := range parts {
		if each.LearnsFrom(classifier.Enrolled) {
			r.outputs = append(r.outputs, p.output(each, fold))
		} else {
			r.outputs = append(r.outputs, p.output(each, shared))
		}
	}
	return r
}

func (p *Plan) view(point *experiment.Point, c *corpus, each system.Part, steps audio.Settings) (*view, error) {
	settings := *setting.New[frontend.Settings]()
	if each.Features != nil {
		settings.Features = *each.Features
	}
	if each.ReadsAudio() {
		settings.Audio = steps
	}
	in, err := p.inputs.get(fmt.Sprintf("%p %t %s", c, each.ReadsAudio(), settings.Features.Files), func() (*input, error) {
		in, err := newInput(c, each.ReadsAudio(), settings.Features.Files)
		return in, point.Blame("system", err)
	})
	if err != nil {
		return nil, err
	}
	return p.views.get(fmt.Sprintf("%p %s", in, setting.Key(settings)), func() (*view, error) {
		return newView(in, settings, point)
	})
}
