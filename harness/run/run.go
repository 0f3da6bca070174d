// Package run is the library's way in. Load an experiment with package experiment,
// check it against its data with [NewPlan], and carry it out with [Plan.Run].
package run

import (
	"cmp"
	"context"
	"runtime"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
)

// Options say how work is carried out. None of them changes a result.
type Options struct {
	Workers  int                                 // the most cores to use; 0 for all
	Cache    *Cache                              // nil for none
	Progress func(stage string, done, total int) // may be nil; it is called concurrently
}

func (o Options) forEngine(ctx context.Context) (context.Context, engine.Options) {
	workers := cmp.Or(max(o.Workers, 0), runtime.GOMAXPROCS(0))
	options := engine.Options{Progress: o.Progress}
	if o.Cache != nil {
		options.Cache = o.Cache.store
	}
	return parallel.WithWorkers(ctx, workers), options
}

// Cache keeps features and scores on disk, for later runs.
type Cache struct{ store *cache.Store }

// OpenCache opens the user's cache.
func OpenCache() (*Cache, error) {
	store, err := cache.OpenUser()
	return &Cache{store}, err
}

// Plan is an experiment's work, checked against its data. It can be carried out once.
type Plan struct{ plan *engine.Plan }

// NewPlan lists the data, makes the folds and tries the settings on one take.
func NewPlan(ctx context.Context, e *experiment.Experiment) (*Plan, error) {
	plan, err := engine.NewPlan(parallel.WithWorkers(ctx, runtime.GOMAXPROCS(0)), e)
	if err != nil {
		return nil, err
	}
	return &Plan{plan}, nil
}

// Run computes the scores, and all that follows from them. It refuses a plan that cannot fit the memory.
func (p *Plan) Run(ctx context.Context, o Options) (*Result, error) {
	found, err := p.plan.Run(o.forEngine(ctx))
	if err != nil {
		return nil, err
	}
	return newResult(found), nil
}
