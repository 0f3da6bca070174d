package engine

import (
	"cmp"
	"fmt"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/quality"
)

// forChecks returns one take of a loaded set of audio features.
func (f *featureSet) forChecks(take int) quality.Take {
	return f.takes[take].Facts.ForChecks(f.inputs[take], f.front.Audio)
}

func (f *featureSet) allForChecks() []quality.Take {
	takes := make([]quality.Take, len(f.takes))
	for i := range takes {
		takes[i] = f.forChecks(i)
	}
	return takes
}

// checkSetUp refuses recordings whose features cannot be compared.
func (f *featureSet) checkSetUp() error {
	if f.kind != pipeline.Audio {
		return nil
	}
	nyquist, top := float64(f.takes[0].Facts.Rate)/2, 0.0
	for _, set := range f.front.Features.Sets() {
		if preset, ok := set.Preset.Value.(feature.BandLimited); ok {
			top = max(top, min(cmp.Or(preset.Top(), nyquist), nyquist))
		} else if pipeline.KindOf(set) == pipeline.Audio {
			top = nyquist
		}
	}
	return quality.SetUp(f.allForChecks(), top)
}

// checkTakes finds the takes that lack the sound. The limits come from the takes that the job enrols,
// so the verdicts depend on nothing that the keys of its outputs do not cover.
func (j *job) checkTakes() error {
	if j.outputs.all[0].Scores != "" { // another program has said which takes failed
		return nil
	}
	j.bad, j.refused = map[*featureSet]map[int]quality.Failure{}, map[*featureSet]map[int]feature.Failure{}
	if j.training.kind != pipeline.Audio {
		return nil
	}
	for _, f := range j.featureSets() {
		trained, tested := j.training.takes[0].Facts.Rate, f.takes[0].Facts.Rate
		if trained != tested {
			return f.point.Blame("test_audio.rate", fmt.Errorf("puts the tests at %d Hz and leaves the training "+
				"takes at %d Hz, so their filters would lie at other frequencies; set audio.rate for both",
				tested, trained))
		}
		if !f.front.Audio.KeepsBadTakes() {
			j.bad[f] = quality.Failures(slice.Map(enrolledIn(j.fold), f.forChecks), f.allForChecks())
		}
	}
	j.refuseTests()
	return nil
}

// failure says why the job cannot use a take of one of its feature sets. It is zero for a good take.
func (j *job) failure(f *featureSet, take int) quality.Failure {
	return cmp.Or(f.front.Explain(f.takes[take].Failure), j.bad[f][take])
}

// features returns a take's features, which have no frames if it is a failure to acquire.
func (j *job) features(f *featureSet, take int) feature.Matrix {
	if j.failure(f, take).Kind != "" {
		return feature.Matrix{}
	}
	return j.revision.of(f, take)
}

// testFailure says why one of the fold's parts cannot score a take.
func (f plannedFold) testFailure(take int) (reason string) {
	for _, o := range f.outputs {
		reason = cmp.Or(reason, o.job.failure(o.tests, take).String(), string(o.job.refused[o.tests][take]),
			string(o.TestMisfits[o.tests.digests[take]]))
	}
	return reason
}

// trainingFailure says why one of the fold's parts cannot learn from a take.
func (f plannedFold) trainingFailure(take int) (reason string) {
	for _, o := range f.outputs {
		reason = cmp.Or(reason, o.job.failure(o.job.training, take).String(),
			string(o.TrainingMisfits[o.training.digests[take]]))
	}
	return reason
}
