package run

import (
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/cache"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/system"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// job is one training: a fold's models, for all the classifiers of one stem.
type job struct {
	view    *view
	fold    protocol.Fold // of which only the training side counts
	outputs ordered[*output]
}

// output is the scores of some tests against the models of one classifier.
type output struct {
	part
	job     *job
	trials  []score.Test
	sitting string // equal for a job's outputs that have the same tests

	scores          []float64
	starved         int
	checked, agreed int                // tests of a pruned search that were also scored exactly
	recogniser      *system.Recogniser // only where Options.keepModels is set
}

// output finds or adds the work that gives a part's scores on a fold.
func (p *Plan) output(each part, fold protocol.Fold) *output {
	var training packer
	learntFrom(each.Part, fold, func(takes []int) { pack(&training, takes...) })
	j, _ := p.jobs.get(fmt.Sprintf("%p %v %s", each.training, training.sum(), each.Stem()), func() (*job, error) {
		return &job{view: each.training, fold: fold}, nil
	})
	tests := make([]int, len(fold.Tests))
	for i, test := range fold.Tests {
		tests[i] = test.Takes[0]<<2 | int(test.Claims)
	}
	sitting := fmt.Sprintf("%p %v", each.tests, packer(bytesOf(tests)).sum())
	o, _ := j.outputs.get(sitting+each.Key(), func() (*output, error) {
		p.scores += len(fold.Tests) * len(fold.Enrolments)
		return &output{part: each, job: j, trials: fold.Tests, sitting: sitting}, nil
	})
	return o
}

// learntFrom visits each list of takes that a part's models depend on. Empty lists part the kinds.
func learntFrom(part system.Part, fold protocol.Fold, visit func(takes []int)) {
	for _, enrolment := range fold.Enrolments {
		visit(enrolment.Takes)
	}
	if visit(nil); part.LearnsFrom(classifier.Enrolled) {
		for _, enrolment := range fold.Untested() {
			visit(enrolment.Takes)
		}
	}
	if visit(nil); part.LearnsFrom(classifier.Background) {
		for _, member := range fold.Background {
			visit(member.All)
			visit(member.Train)
		}
	}
}

// key digests all that the scores depend on. It needs the inputs' digests.
func (o *output) key() cache.Key {
	var p packer
	p.texts("scores", o.Key(), o.training.key, o.tests.key)
	learntFrom(o.Part, o.job.fold, func(takes []int) {
		pack(&p, len(takes))
		for _, take := range takes {
			p.keys(o.training.digests[take])
		}
	})
	for _, test := range o.trials {
		p.keys(o.tests.digests[test.Takes[0]])
		pack(&p, byte(test.Claims))
	}
	return p.sum()
}

// restore takes the output from the first store that has it.
func (o *output) restore(stores ...*cache.Store) bool {
	key := o.key()
	for _, store := range stores {
		if entry, ok := store.Get(key); ok {
			counts := unpack[int]((*packer)(&entry))
			o.starved, o.checked, o.agreed, o.scores = counts[0], counts[1], counts[2], unpack[float64]((*packer)(&entry))
			return true
		}
	}
	return false
}

func (o *output) save(store *cache.Store) error {
	if store == nil {
		return nil
	}
	var entry packer
	pack(&entry, o.starved, o.checked, o.agreed)
	pack(&entry, o.scores...)
	return store.Put(o.key(), entry)
}

// pending lists the outputs that have no scores yet.
func (j *job) pending() []*output {
	return slices.DeleteFunc(slices.Clone(j.outputs.all), func(o *output) bool { return o.scores != nil })
}

func (j *job) views() []*view {
	return slice.Distinct(append([]*view{j.view}, slice.Map(j.outputs.all, func(o *output) *view { return o.tests })...))
}
