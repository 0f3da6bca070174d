package engine

import (
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// job is one training: a fold's models, for all the parts that one call of [pipeline.Train] serves.
type job struct {
	training *featureSet
	copies   []*featureSet // of the training takes
	fold     protocol.Fold // of which only the training side counts
	outputs  keyed[*output]
	bad      map[*featureSet]map[int]quality.Failure // why takes lack the sound, once they are loaded
	refused  map[*featureSet]map[int]feature.Failure // why a model would not score further tests
	revision revision
}

// output is the scores of some takes against the models of one part.
type output struct {
	plannedPart
	job     *job
	rows    []score.Test    // of one take each
	rowsKey cache.Key       // equal for a job's outputs that score the same features
	cost    classifier.Cost // as sampled

	scores     []float64            // row by row, one for each enrolment; nil until they are computed
	recogniser *pipeline.Recogniser // kept only for an enrolment
	outputRecord
}

// outputFor finds or adds the work that gives a part's scores on a fold.
func (p *Plan) outputFor(part plannedPart, fold protocol.Fold) *output {
	var training hasher
	training.keys(part.training.id())
	training.keys(slice.Map(part.copies, (*featureSet).id)...)
	training.texts(part.TrainingKey())
	for _, takes := range trainingTakes(part, fold) {
		training.ints(takes...)
	}
	j, _ := p.jobs.get(training.sum(), func() (*job, error) {
		return &job{training: part.training, copies: part.copies, fold: fold}, nil
	})

	rows := fold.Tests
	var tests hasher
	tests.keys(part.tests.id())
	tests.texts(part.shuffle.key())
	for _, row := range rows {
		tests.ints(row.Takes[0], row.User, int(row.Claims))
	}
	rowsKey := tests.sum()
	tests.keys(part.backEndKey)
	o, _ := j.outputs.get(tests.sum(), func() (*output, error) {
		p.scores += len(rows) * len(fold.Enrolments)
		record := outputRecord{Kernel: kernel.Name()}
		return &output{plannedPart: part, job: j, rows: rows, rowsKey: rowsKey, outputRecord: record}, nil
	})
	return o
}

// trainingTakes lists the takes that a part's models depend on, user by user and role by role.
// An empty list ends each role.
func trainingTakes(part plannedPart, fold protocol.Fold) [][]int {
	takesOf := func(e protocol.Enrolment) []int { return e.Takes }
	lists := append(slice.Map(fold.Enrolments, takesOf), nil)
	if part.learnsFromEnrolled(fold) {
		lists = append(lists, slice.Map(fold.Untested(), takesOf)...)
	}
	lists = append(lists, nil)
	if part.LearnsFrom(classifier.BackgroundUsers) || part.outside {
		for _, member := range fold.Background {
			lists = append(lists, member.All, member.Train)
		}
	}
	return lists
}

// entryKey covers all that the scores depend on. It needs the takes' digests.
func (o *output) entryKey() cache.Key {
	const perTake = 48 // bytes, at most
	h := make(hasher, 0, perTake*(len(o.rows)+len(enrolledIn(o.job.fold))+8))
	h.keys(o.backEndKey, o.training.key, o.tests.key)
	h.texts(o.shuffle.key())
	for _, f := range o.copies {
		h.keys(f.key)
	}
	for _, takes := range trainingTakes(o.plannedPart, o.job.fold) {
		h.ints(len(takes))
		for _, take := range takes {
			h.keys(o.training.digests[take])
		}
	}
	for _, row := range o.rows {
		h.keys(o.tests.digests[row.Takes[0]])
		h.ints(row.User, int(row.Claims))
	}
	return h.sum()
}

// outputRecord is what a store keeps with an output's scores.
type outputRecord struct {
	Diagnostics classifier.Diagnostics
	Kernel      string // that gave the scores

	TrainingMisfits, TestMisfits misfits
}

// restore takes the output from the first store that has it.
func (o *output) restore(stores ...*cache.Store) {
	if o.Scores != "" { // another program gave them
		return
	}
	key := o.entryKey()
	for _, store := range stores {
		if record, numbers, ok := getEntry[outputRecord](store, key); ok {
			o.outputRecord, o.scores = record, memory.View[float64](numbers)
			return
		}
	}
}

func (o *output) save(store *cache.Store) error {
	if store == nil {
		return nil
	}
	return putEntry(store, o.entryKey(), o.outputRecord, memory.Bytes(o.scores))
}

// pending lists the outputs that have no scores yet.
func (j *job) pending() []*output {
	return slice.Filter(j.outputs.all, func(o *output) bool { return o.scores == nil })
}

// featureSets lists those of the training takes and of the tests.
func (j *job) featureSets() []*featureSet {
	tests := slice.Map(j.outputs.all, func(o *output) *featureSet { return o.tests })
	return slice.Distinct(slices.Insert(tests, 0, j.training))
}

// needed adds those of the copies.
func (j *job) needed() []*featureSet { return slices.Concat(j.featureSets(), j.copies) }

// outputs lists each output of the evaluation's folds once.
func (v *evaluation) outputs() (all []*output) {
	for _, fold := range v.folds {
		all = append(all, fold.outputs...)
	}
	return slice.Distinct(all)
}
