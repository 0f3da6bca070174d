package engine

import (
	"context"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine/cache"
)

// revision is what a fold's training takes make of the features that learn from them. See [feature.Traits].
type revision struct {
	learnt   []float32
	features map[*featureSet][]feature.Matrix // of the takes that the job uses
}

// misfits says why takes were refused in a revision. They are told by their digests, as in the cache's keys.
type misfits map[cache.Key]feature.Failure

// revise learns from the training takes that are not also tested, and then revises every take alike.
func (j *job) revise(ctx context.Context, outputs []*output) error {
	learn := j.training.front.Features.Traits().Learn
	if learn == nil {
		return nil
	}
	var examples []feature.Matrix
	for _, enrolment := range j.fold.Untested() {
		examples = append(examples, j.withCopies(enrolment.Takes)...)
	}
	learnt := learn(slices.DeleteFunc(examples, func(m feature.Matrix) bool { return m.Frames == 0 }))

	training := slices.Concat(trainingTakes(outputs[0].plannedPart, j.fold)...)
	wanted := map[*featureSet][]int{j.training: training}
	for _, f := range j.copies {
		wanted[f] = slices.Clone(training)
	}
	for _, o := range outputs {
		for _, row := range o.rows {
			wanted[o.tests] = append(wanted[o.tests], row.Takes[0])
		}
	}
	revised, refused := map[*featureSet][]feature.Matrix{}, map[*featureSet]misfits{}
	for f, takes := range wanted {
		slices.Sort(takes)
		takes = slices.Compact(takes)
		features, failures := make([]feature.Matrix, len(f.Takes)), make([]feature.Failure, len(takes))
		err := parallel.For(ctx, len(takes), func(i int) error {
			features[takes[i]], failures[i] = f.front.Features.Revised(learnt, f.features[takes[i]])
			return nil
		})
		if err != nil {
			return err
		}
		revised[f], refused[f] = features, misfits{}
		for i, failure := range failures {
			if failure != "" {
				refused[f][f.digests[takes[i]]] = failure
			}
		}
	}
	j.revision = revision{learnt, revised}
	for _, o := range outputs {
		o.TrainingMisfits, o.TestMisfits = refused[j.training], refused[o.tests]
	}
	return nil
}

// of returns a take's features, revised if they are of that kind.
func (r *revision) of(f *featureSet, take int) feature.Matrix {
	if r.features == nil {
		return f.features[take]
	}
	return r.features[f][take]
}
