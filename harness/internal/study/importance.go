package study

import (
	"cmp"
	"context"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Shuffled gives a point's scores after one feature, or one group of them, was shuffled between the tests.
type Shuffled struct {
	Name     string
	Features int // how many were shuffled together
	Scores   func() (*score.Set, error)
}

// Importance is how much worse a metric became by one shuffle, with its interval by user.
type Importance struct {
	Name     string          `stored:"name"`
	Features int             `stored:"features"`
	Metric   string          `stored:"metric"` // the headline of the run
	Loss     metric.Estimate `stored:"loss"`
}

// addImportance measures the shuffles of a run, and puts the largest loss first. A results folder has only the losses.
func (r *Result) addImportance(ctx context.Context, e *experiment.Experiment) error {
	for i := range e.Points {
		point, options := &r.Points[i], e.Points[i].Metrics
		if _, measured := point.Summary.Find(r.Metric); measured && point.Shuffled != nil {
			if err := point.measureShuffles(ctx, r.Metric, options); err != nil {
				return err
			}
		}
		if options.Importance && point.Importance == nil {
			point := cmp.Or(Label(r.Keys, point.Values), "this run")
			r.Warnings = append(r.Warnings, "metrics.importance: there is none for "+point+
				"; it is measured during a run, on features that are one vector for each take")
		}
	}
	return nil
}

func (p *Point) measureShuffles(ctx context.Context, name string, options metric.Options) error {
	usual := p.Analyse()
	p.Importance = make([]Importance, len(p.Shuffled))
	err := parallel.For(ctx, len(p.Shuffled), func(i int) error {
		s := p.Shuffled[i]
		scores, err := s.Scores()
		if err != nil {
			return err
		}
		larger, smaller := metric.Analyse(scores), usual
		if metric.LargerIsBetter(name) {
			larger, smaller = smaller, larger
		}
		difference, err := larger.Compare(smaller, name, options)
		p.Importance[i] = Importance{s.Name, s.Features, name, difference.Estimate}
		return err
	})
	slices.SortStableFunc(p.Importance, func(a, b Importance) int { return cmp.Compare(b.Loss.Value, a.Loss.Value) })
	p.Shuffled = nil // which frees their scores
	return err
}

func (p *Point) importanceSentences() []string {
	if p.Importance == nil {
		return nil
	}
	return []string{"A feature's importance was the loss in the headline metric when its values were shuffled " +
		"once between each fold's tests, without training again; its interval came from a jackknife over users."}
}
