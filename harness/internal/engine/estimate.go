package engine

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/pipeline"
)

// scoreCost is that of keeping one score, in the multiply-adds of [classifier.Cost].
const scoreCost = 1500

// What wider vectors do not speed up is counted in the steps of [kernel.PlainSpeed].
const (
	rankSteps      = 25   // to take one score through the metrics, and write it
	testSteps      = 200  // the same for one test
	recordingSteps = 17e3 // for one recording's digest, checks and search for copies
	reportSteps    = 15e7 // for the pages and pictures
	pointSteps     = 3e6  // more for each point
	userSteps      = 13e5 // and for each of the first users
)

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
	multiplyAdd, step, workers := 1/kernel.Speed(), 1/kernel.PlainSpeed(), parallel.Workers(ctx)
	// lasts is the time of one core's seconds that can be shared out in so many parts.
	lasts := func(seconds float64, parts int) time.Duration {
		return time.Duration(seconds / float64(min(parts, workers, runtime.NumCPU())) * float64(time.Second))
	}
	const reportParts, mostDrawnUsers = 4, 100
	points, users := len(p.evaluations), min(len(p.corpora.all[0].roster.Users), mostDrawnUsers)
	report := lasts(step*(reportSteps+pointSteps*float64(points)+userSteps*float64(users)), reportParts)
	total := p.planning + report
	passes := float64(len(batches(p.jobs.all)) + 1) // each reads the audio, and computes some of the features
	for _, r := range p.readings.all {
		each := r.usual.work * passes / 2
		if r.kind == pipeline.Audio {
			each += step * recordingSteps
		}
		total += lasts(each*float64(len(r.Takes)), len(r.Takes))
	}
	for _, j := range p.jobs.all {
		total += lasts(multiplyAdd*j.cost(j.outputs.all), workers)
	}
	for _, v := range p.evaluations {
		scores, tests := v.count()
		total += lasts(step*(rankSteps*float64(scores*(1+len(v.shuffled)))+testSteps*float64(tests)), points)
	}
	return Estimate{total, report, p.peak(p.jobs.all, workers)}, nil
}

// count returns how many scores and tests the evaluation's folds have.
func (v *evaluation) count() (scores, tests int) {
	for _, fold := range v.folds {
		scores, tests = scores+len(fold.Tests)*len(fold.Enrolments), tests+len(fold.Tests)
	}
	return scores, tests
}

func (j *job) cost(outputs []*output) float64 {
	cost := trainingCost(outputs)
	for _, o := range outputs {
		cost += o.rowCost() * float64(len(o.rows))
	}
	return cost
}

// trainingCost is that of the largest member of a chain, which passes through the others.
func trainingCost(outputs []*output) (cost float64) {
	for _, o := range outputs {
		cost = max(cost, o.cost.Train)
	}
	return cost
}

func (o *output) rowCost() float64 {
	return o.cost.Score*o.tests.frames + scoreCost*float64(len(o.job.fold.Enrolments))
}

// estimate sets the output's cost. It refuses what the classifier would refuse once the features are computed.
func (o *output) estimate() (err error) {
	size := o.size()
	if o.Project != nil {
		if err := classifier.CheckWidth(size.Width); err != nil && !o.outside {
			return o.point.Blame("system.project", err)
		}
		size.Width = o.Project.Width(size.Width, cmp.Or(len(o.job.fold.Background), len(o.job.fold.Enrolments)))
	}
	o.cost, err = o.Classifier.Estimate(size)
	if o.Classifier.Fitter().Needs().Vectors && max(o.training.frames, o.tests.frames) > 1 {
		err = pipeline.NeedsVectors(o.Part)
	} else if o.outside {
		return nil
	}
	return o.point.Blame("system.classifier", err)
}

// size is how much the output's classifier is fitted on, if no take fails.
func (o *output) size() classifier.Size {
	fold, copies := o.job.fold, 1+len(o.copies)
	s := classifier.Size{Width: o.training.width}
	add := func(to *classifier.Amount, takes []int) {
		to.Users++
		to.Takes += copies * len(takes)
		to.Frames += int(o.training.frames * float64(copies*len(takes)))
	}
	for _, e := range fold.Enrolments {
		add(&s.Enrolled, e.Takes)
		s.Longest = max(s.Longest, copies*len(e.Takes))
	}
	others := o.Classifier.Fitter().Needs().Others
	s.Disjoint = others == classifier.BackgroundUsers && len(fold.Background) > 0
	if others != classifier.NoOthers && !s.Disjoint {
		s.Others = s.Enrolled
	}
	for _, member := range fold.Background {
		if s.Disjoint {
			add(&s.Others, member.All)
		}
		if o.Normalise != nil {
			add(&s.Enrolled, member.Train)
		}
	}
	return s
}
