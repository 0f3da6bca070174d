package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"earmark/harness/classifier"
	"earmark/harness/internal/pipeline"
)

// Costs are in the multiply-adds of [classifier.Coster].
const (
	trialCost = 1000 // of keeping one score
	rankCost  = 2500 // of taking one score through the metrics
)

// mostTakes are sampled for an estimate, or to find one that gives features.
const mostTakes = 8

// sample computes a few takes of every feature set. That refuses unsuitable settings before
// any long work, and tells how large features are. It returns how long all of them would take.
func (p *Plan) sample(ctx context.Context, takes int) (time.Duration, error) {
	var all time.Duration
	for _, sets := range byReading(p.featureSets.all) {
		n, sampled := len(sets[0].Takes), 0
		frames, started := make([]int, len(sets)), time.Now()
		for ; sampled < takes || sampled < mostTakes && slices.Contains(frames, 0); sampled++ {
			acquired, _, err := acquire(sets, n*(2*sampled+1)/(2*mostTakes))
			if err != nil {
				return 0, err
			}
			for i, a := range acquired {
				frames[i] += a.Features.Frames
				sets[i].width = max(sets[i].width, a.Features.Width)
			}
		}
		for i, f := range sets {
			f.frames = max(float64(frames[i])/float64(sampled), 1)
		}
		all += time.Since(started) * time.Duration(n) / time.Duration(sampled)
	}
	return all, cmp.Or(ctx.Err(), p.checkShapes())
}

func (p *Plan) checkShapes() error {
	for _, v := range p.evaluations {
		for _, part := range v.parts {
			if part.Classifier.Fitter().Needs().Vectors && max(part.training.frames, part.tests.frames) > 1 {
				return v.point.Blame("system.classifier", pipeline.NeedsVectors(part.Part))
			}
		}
	}
	return nil
}

// unitCosts are those of training all the output's models, and of scoring one test frame against them.
func (o *output) unitCosts() (train, score float64) {
	takes := 0
	for _, e := range o.job.fold.Enrolments {
		takes += len(e.Takes)
	}
	users := max(len(o.job.fold.Enrolments), 1)
	frames := max(int(o.training.frames*float64(takes))/users, 1)
	if o.Normalise != nil {
		users += len(o.job.fold.Background)
	}
	background := classifier.Background{Users: len(o.job.fold.Background)}
	for _, member := range o.job.fold.Background {
		background.Frames += int(o.training.frames * float64(len(member.All)))
	}
	train, score = o.Classifier.Cost(o.training.width, frames, users, background)
	return train * float64(users), score
}

// trainingCost is that of the largest member of a chain, which passes through the others.
func (j *job) trainingCost(outputs []*output) (cost float64) {
	for _, o := range outputs {
		train, _ := o.unitCosts()
		cost = max(cost, train)
	}
	return cost
}

func (o *output) scoringCost() float64 {
	_, score := o.unitCosts()
	return float64(len(o.rows)) * (score*o.tests.frames + trialCost*float64(len(o.job.fold.Enrolments)))
}

func (j *job) cost(outputs []*output) float64 {
	cost := j.trainingCost(outputs)
	for _, o := range outputs {
		cost += o.scoringCost()
	}
	return cost
}

// Estimate is how long the run takes with a cold cache and no report, planning included.
func (p *Plan) Estimate(ctx context.Context, workers int) (time.Duration, error) {
	features, err := p.sample(ctx, mostTakes)
	if err != nil {
		return 0, err
	}
	cost := rankCost * float64(p.scores)
	if p.experiment.Baseline != nil {
		cost *= 3 // each point is ranked again, and the baseline with it
	}
	for _, j := range p.jobs.all {
		cost += j.cost(j.outputs.all)
	}
	perSecond, err := classifier.Speed(ctx)
	passes := time.Duration(len(batches(p.jobs.all)) + 1) // each reads the audio, and computes some of the features
	work := features*passes/2 + time.Duration(cost/perSecond*float64(time.Second))
	return p.planning + work/time.Duration(workers), err
}
