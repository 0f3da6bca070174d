package engine

import (
	"context"

	"earmark/harness/dataset"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/leak"
)

// Rehearsal is what a run finds in the data before it trains.
type Rehearsal struct {
	Points []study.Point  // without scores
	Takes  []dataset.Take // of the first point
	Twins  []leak.Twins   // among those takes
}

// Rehearse carries out the plan without training or scoring. It reads and checks every take as
// [Plan.Observe] does, and refuses what that refuses.
func (p *Plan) Rehearse(ctx context.Context, progress Progress) (*Rehearsal, error) {
	for _, r := range p.readings.all {
		r.rehearsed = true
	}
	for _, j := range p.jobs.all {
		for _, o := range j.outputs.all {
			o.scores = []float64{} // so that none is pending
		}
	}
	if err := p.restore(ctx, nil, progress); err != nil {
		return nil, err
	}
	if err := execute(ctx, p.jobs.all, Options{Progress: progress}, saveIn(nil)); err != nil {
		return nil, err
	}
	first := p.evaluations[0].parts[0].training
	rehearsal := &Rehearsal{Takes: first.Takes, Twins: first.twins}
	for _, v := range p.evaluations {
		rehearsal.Points = append(rehearsal.Points, v.findings())
	}
	return rehearsal, nil
}
