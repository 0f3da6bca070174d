package engine

import (
	"context"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/leak"
)

// Rehearsal is what a run finds in the data before it trains.
type Rehearsal struct {
	Points []study.Point  // without scores
	Takes  []dataset.Take // of the first point
	Twins  []leak.Twins   // among those takes
}

// Rehearse reads and checks every take as [Plan.Observe] does, and refuses what that refuses.
// It trains and scores only if there are at most that many takes.
func (p *Plan) Rehearse(ctx context.Context, mostTrained int, progress Progress) (_ *Rehearsal, err error) {
	first := p.evaluations[0].parts[0].training
	if len(first.Takes) <= mostTrained {
		_, err = p.Observe(ctx, Options{Progress: progress})
	} else {
		err = p.readOnly(ctx, progress)
	}
	if err != nil {
		return nil, err
	}
	return &Rehearsal{slice.Map(p.evaluations, (*evaluation).findings), first.Takes, first.twins}, nil
}

func (p *Plan) readOnly(ctx context.Context, progress Progress) error {
	for _, r := range p.readings.all {
		r.rehearsed = true
	}
	for _, j := range p.jobs.all {
		for _, o := range j.outputs.all {
			o.scores = []float64{} // so that none is pending
		}
	}
	if err := p.restore(ctx, nil, progress); err != nil {
		return err
	}
	return execute(ctx, p.jobs.all, Options{Progress: progress}, saveIn(nil))
}
