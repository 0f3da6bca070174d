package engine

import (
	"context"

	"earmark/harness/internal/study"
)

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
