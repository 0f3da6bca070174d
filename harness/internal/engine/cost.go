package engine

import (
	"context"
	"runtime"
	"time"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/score"
)

// Costs are in the multiply-adds of [classifier.Coster].
const (
	trialCost = 1500 // of keeping one score
	rankCost  = 10e3 // of taking one score through the metrics, and writing it
	testCost  = 60e3 // the same for one test

	checkCost      = 5e6 // of one recording's digest, checks and search for copies
	longSampleCost = 100 // of each sample of a take that is streamed
	spectrumCost   = 80  // of each sample in the report's spectra

	reportCost      = 36e9 // of the pages and pictures of the smallest report
	reportPointCost = 8e8  // more for each point
	reportUserCost  = 4e8  // and for each of the first users
)

// unitCosts are those of training all the output's models, and of scoring one test frame against them.
func (o *output) unitCosts() (train, score float64) {
	s := o.size()
	users := max(s.Enrolled.Users, 1)
	var background classifier.Background
	if s.Disjoint {
		background = classifier.Background{Users: s.Others.Users, Frames: s.Others.Frames}
	}
	train, score = o.Classifier.Cost(s.Width, max(s.Enrolled.Frames/users, 1), users, background)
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

// Estimate is what a run takes with a cold cache, planning included.
type Estimate struct {
	Time, Report time.Duration // the first includes the second
	Memory       float64       // bytes, at the peak
}

// Estimate measures a few takes and this processor's speed. It is for the context's workers.
func (p *Plan) Estimate(ctx context.Context) (Estimate, error) {
	if err := p.sample(ctx, mostTakes); err != nil {
		return Estimate{}, err
	}
	perSecond, err := classifier.Speed(ctx)
	workers := parallel.Workers(ctx)
	// lasts is the time of a cost that can be shared out in so many parts.
	lasts := func(cost float64, parts int) time.Duration {
		return time.Duration(cost / perSecond / float64(min(parts, workers, runtime.NumCPU())) * float64(time.Second))
	}
	const reportParts = 4
	e := Estimate{Report: lasts(p.reportCost(), reportParts), Memory: p.peak(p.jobs.all, workers)}
	e.Time = p.planning + lasts(p.metricsCost(), len(p.evaluations))
	passes := float64(len(batches(p.jobs.all)) + 1) // each reads the audio, and computes some of the features
	for _, r := range p.readings.all {
		cost := r.work * perSecond * passes / 2
		if r.kind == pipeline.Audio {
			cost += r.takeCost() * float64(len(r.Takes))
			e.Report += lasts(cost/float64(len(r.Takes)), 1) + lasts(r.spectraCost(), len(r.Takes)) // and its example
		}
		e.Time += lasts(cost, len(r.Takes))
	}
	for _, j := range p.jobs.all {
		e.Time += lasts(j.cost(j.outputs.all), workers)
	}
	e.Time += e.Report
	return e, err
}

// takeCost is what a recording costs beyond what a trial shows. A long one fills memory that no cache holds.
func (r *reading) takeCost() float64 {
	samples := stat.Mean(r.seconds, nil) * float64(r.rate)
	if samples*float64(r.channels) > source.MostHeldSamples {
		return checkCost + longSampleCost*samples
	}
	return checkCost
}

func (r *reading) spectraCost() float64 {
	seconds, sessions := stat.Mean(r.seconds, nil), len(slice.GroupBy(r.Takes, sessionOf))
	takes := min(len(r.Takes), sessions*takesPerSpectrum(float32(seconds), sessions))
	return spectrumCost * float64(takes) * seconds * float64(r.rate)
}

func (p *Plan) metricsCost() (cost float64) {
	for _, v := range p.evaluations {
		cost += v.metricsCost()
	}
	if p.experiment.Baseline != nil {
		cost *= 2 // each point is ranked again
	}
	return cost
}

func (v *evaluation) metricsCost() (cost float64) {
	for _, fold := range v.folds {
		for _, test := range fold.Tests {
			trials := len(fold.Enrolments)
			if test.Claims == score.Own {
				trials = 1
			}
			cost += testCost + rankCost*float64(trials)
		}
	}
	return cost
}

func (p *Plan) reportCost() float64 {
	const mostUsers = 100 // beyond which the pictures hardly grow
	users := min(len(p.corpora.all[0].roster.Users), mostUsers)
	detail := p.evaluations[0].metricsCost() / 2 // one point is analysed further
	return reportCost + reportPointCost*float64(len(p.evaluations)) + reportUserCost*float64(users) + detail
}
