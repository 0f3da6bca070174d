package run

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

// Costs are in the multiply-adds of [classifier.Coster].
const (
	valueCost = 10   // of one value of one trial, for a classifier that does not say
	trialCost = 1000 // of keeping one score
	rankCost  = 2500 // of taking one score through the metrics
)

// mostTakes are sampled for an estimate, or to find one that gives features.
const mostTakes = 8

// sample cuts a few takes for every view. That refuses unsuitable settings before any
// long work, and tells how large features are and how long they take.
func (p *Plan) sample(ctx context.Context, takes int) (time.Duration, error) {
	var all time.Duration
	for _, views := range byInput(p.views.all) {
		n, sampled := len(views[0].Takes), 0
		frames, started := make([]int, len(views)), time.Now()
		for ; sampled < takes || sampled < mostTakes && slices.Contains(frames, 0); sampled++ {
			cuts, _, err := cut(views, n*(2*sampled+1)/(2*mostTakes))
			if err != nil {
				return 0, err
			}
			for j, c := range cuts {
				frames[j], views[j].width = frames[j]+c.Features.Frames, max(views[j].width, c.Features.Width)
			}
		}
		for j, v := range views {
			v.frames = max(float64(frames[j])/float64(sampled), 1)
		}
		all += time.Since(started) * time.Duration(n) / time.Duration(sampled)
	}
	return all, cmp.Or(ctx.Err(), p.checkShapes())
}

func (p *Plan) checkShapes() error {
	for _, v := range p.evaluations {
		for _, each := range v.parts {
			if _, vectors := each.Classifier.Type.Value.(classifier.OfVectors); vectors && max(each.training.frames, each.tests.frames) > 1 {
				return v.point.Blame("system.classifier", fmt.Errorf("%s needs one vector for each take, and these features have many frames; add pool: mean to them", each.Classifier.Type.Name))
			}
		}
	}
	return nil
}

// unitCosts are those of training one of the output's models, and of scoring one test frame against them all.
func (o *output) unitCosts() (train, score float64) {
	enrolments, takes := o.job.fold.Enrolments, 0
	for _, e := range enrolments {
		takes += len(e.Takes)
	}
	users := max(len(enrolments), 1)
	frames := max(int(o.training.frames*float64(takes))/users, 1)
	if o.Normalise != nil {
		users += len(o.job.fold.Background)
	}
	if coster, ok := o.Classifier.Type.Value.(classifier.Coster); ok {
		train, score = coster.Cost(o.training.width, frames, users)
		return train * float64(users) / float64(max(len(enrolments), 1)), score
	}
	return float64(valueCost * o.training.width * frames), float64(valueCost * o.training.width * users)
}

// trainingCost is that of the largest member, through which a chain passes.
func (j *job) trainingCost(outputs []*output) (cost float64) {
	for _, o := range outputs {
		train, _ := o.unitCosts()
		cost = max(cost, train*float64(len(j.fold.Enrolments)))
	}
	return cost
}

func (o *output) scoringCost() float64 {
	_, score := o.unitCosts()
	return float64(len(o.trials)) * (score*o.tests.frames + trialCost*float64(len(o.job.fold.Enrolments)))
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
	perSecond, err := speed(ctx)
	shared := features*time.Duration(len(batches(p.jobs.all))+1)/2 + time.Duration(cost/perSecond*float64(time.Second))
	return p.planning + shared/time.Duration(workers), err
}

// speed measures the multiply-adds that one core does in a second, by scoring a mixture.
func speed(ctx context.Context) (float64, error) {
	const width, frames, timings = 39, 320, 40
	take, random := feature.NewMatrix(frames, width), rand.New(rand.NewPCG(1, 1))
	for i := range take.Data {
		take.Data[i] = random.Float32()
	}
	mixture := setting.New[classifier.HMM]()
	mixture.Mixtures = 64
	model, err := mixture.Train(ctx, slices.Repeat([]feature.Matrix{take}, 8))
	if err != nil {
		return 0, err
	}
	durations := make([]time.Duration, timings)
	for i := range durations {
		started := time.Now()
		for range 10 {
			model.Score(take)
		}
		durations[i] = time.Since(started) / 10
	}
	slices.Sort(durations)
	_, cost := mixture.Cost(width, 8*frames, 1)
	return cost * frames / max(durations[timings/2], time.Microsecond).Seconds(), nil
}
