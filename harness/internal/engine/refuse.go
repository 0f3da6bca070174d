package engine

import (
	"earmark/harness/feature"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/quality"
)

// refuseTests finds the tests that a stored model would refuse, so that the error rates are those of a working system.
func (j *job) refuseTests() {
	for _, o := range j.outputs.all {
		if !o.tests.judged || j.refused[o.tests] != nil {
			continue
		}
		limits, refused := j.limits(o.tests), map[int]feature.Failure{}
		for take := range o.tests.takes {
			if refusal := limits.Refusal(&o.tests.takes[take].Facts); refusal != "" {
				refused[take] = refusal
			}
		}
		j.refused[o.tests] = refused
	}
}

// describeSounds has the takes profiled while their features are computed, which gives the limits a guard. That is
// for a stored model only: a guard needs the held-out sessions too, and an evaluation may not learn from those.
func (p *Plan) describeSounds() {
	for _, f := range p.featureSets.all {
		if f.kind == pipeline.Audio && f.front.IsGuarded() {
			f.front.Profiles, f.key = true, derive(f.key, "profiles")
		}
	}
}

// limits returns what the job's models ask of a test of that set. Every good take shows what real
// people sound like, whoever made it: telling people apart is left to the classifier.
func (j *job) limits(tests *featureSet) pipeline.Limits {
	var training []pipeline.Facts
	for _, take := range enrolledIn(j.fold) {
		if j.failure(tests, take).Kind == "" {
			training = append(training, tests.takes[take].Facts)
		}
	}
	var examples []quality.Example
	for _, f := range j.needed() {
		for i, take := range f.Takes {
			if profile := f.takes[i].Facts.Profile; profile != nil && j.failure(tests, i).Kind == "" {
				examples = append(examples, quality.Example{User: take.User, Session: take.Session, Profile: *profile})
			}
		}
	}
	return pipeline.NewLimits(training, examples, tests.front.Audio)
}
