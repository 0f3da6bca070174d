// Package run is the library's way in. Load an experiment with package experiment,
// check it against its data with [NewPlan], and carry it out with [Plan.Run].
package run

import (
	"context"

	"earmark/harness/experiment"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/study"
)

// Options say how a plan is carried out. None of them changes a result, and the zero value uses no cache.
type Options = engine.Options

// Result is all that a run found. Each of its Points has its Scores and their Summary.
type Result = study.Result

// OpenCache opens the user's cache, for [Options].
func OpenCache() (*cache.Store, error) { return cache.OpenUser() }

// Plan is an experiment's work, checked against its data. It can be carried out once.
type Plan struct {
	*engine.Plan
	experiment *experiment.Experiment
}

// NewPlan lists the data, makes the folds and tries the settings on one take.
func NewPlan(ctx context.Context, e *experiment.Experiment) (*Plan, error) {
	plan, err := engine.NewPlan(ctx, e)
	if err != nil {
		return nil, err
	}
	return &Plan{plan, e}, nil
}

// Run computes the scores, and all that follows from them. It refuses a plan that cannot fit the memory.
func (p *Plan) Run(ctx context.Context, o Options) (*Result, error) {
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
