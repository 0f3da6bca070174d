package engine

import (
	"cmp"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/slice"
)

// size is how much the output's classifier is fitted on, if no take fails.
func (o *output) size() classifier.Size {
	fold, copies := o.job.fold, 1+len(o.copies)
	s := classifier.Size{Width: o.training.width}
	add := func(to *classifier.Amount, takes []int) {
		to.Users++
		to.Takes += copies * len(takes)
		to.Frames += int(o.training.frames * float64(copies*len(takes)))
	}
	enrol := func(takes []int) {
		add(&s.Enrolled, takes)
		s.Longest = max(s.Longest, copies*len(takes))
	}
	for _, e := range fold.Enrolments {
		enrol(e.Takes)
	}
	var background classifier.Amount
	for _, member := range fold.Background {
		add(&background, member.All)
		if o.Normalise != nil {
			enrol(member.Train)
		}
	}
	switch others := o.Classifier.Fitter().Needs().Others; {
	case others == classifier.BackgroundUsers && background.Users > 0:
		s.Others, s.Disjoint = background, true
	case others != classifier.NoOthers:
		for _, e := range fold.Enrolments {
			add(&s.Others, e.Takes)
		}
	}
	if o.Project != nil {
		s.Width = o.Project.Width(s.Width, cmp.Or(background.Users, len(fold.Enrolments)))
	}
	return s
}

// checkSizes refuses what a classifier would refuse only once the features are computed.
func (p *Plan) checkSizes() error {
	for _, v := range p.evaluations {
		for _, o := range v.outputs() {
			if o.outside {
				continue
			}
			if err := classifier.CheckWidth(o.training.width); err != nil && o.Project != nil {
				return v.point.Blame("system.project", err)
			}
			if err := o.Classifier.CheckSize(o.size()); err != nil {
				return v.point.Blame("system.classifier", err)
			}
		}
	}
	return nil
}

// outputs lists each output of the evaluation's folds once.
func (v *evaluation) outputs() (all []*output) {
	for _, fold := range v.folds {
		all = append(all, fold.outputs...)
	}
	return slice.Distinct(all)
}
