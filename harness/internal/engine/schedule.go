package engine

import (
	"cmp"
	"context"
	"slices"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
)

// Options say how a plan is carried out. None of them changes a result.
type Options struct {
	Cache    *cache.Store // may be nil
	Work     *cache.Store // where shards leave their scores; may be nil
	Progress Progress     // may be nil
	Sounds   bool         // also compute what a report draws of the audio
}

const (
	batchBytes   = 500e6 // of features in memory, unless one job needs more
	fittingBytes = 150e6 // for each worker, that the jobs under way may need together while they are fitted
	mostJobs     = 4     // at once; each holds its models
)

// jobsAtOnce is how many of a batch's jobs are under way. Further workers help inside them.
func jobsAtOnce(batch []*job, workers int) int {
	largest := slices.Max(slice.Map(batch, func(j *job) float64 { return j.memory().Fitting }))
	return max(min(mostJobs, workers, int(float64(workers)*fittingBytes/(largest+1))), 1)
}

func neededBy(jobs []*job) []*featureSet {
	return slice.Distinct(slices.Concat(slice.Map(jobs, (*job).needed)...))
}

// restore digests the data, and takes from the stores what they have of the jobs.
func (p *Plan) restore(ctx context.Context, jobs []*job, progress Progress, stores ...*cache.Store) error {
	for _, r := range p.readings.all {
		if err := r.digest(ctx, progress); err != nil {
			return err
		}
	}
	return parallel.For(ctx, len(jobs), func(i int) error {
		for _, o := range jobs[i].outputs.all {
			o.restore(stores...)
		}
		return nil
	})
}

// saveIn keeps an output's scores in a store, and frees its models.
func saveIn(store *cache.Store) func(*output) error {
	return func(o *output) error {
		o.recogniser = nil
		return o.save(store)
	}
}

// execute does the jobs, and passes on each output that it finishes.
func execute(ctx context.Context, jobs []*job, o Options, finished func(*output) error) error {
	defer o.Cache.Trim()
	var cost float64
	for _, j := range jobs {
		cost += j.cost(j.pending())
	}
	m := newMeter(o.Progress, "training and scoring", cost)
	var loaded []*featureSet
	for _, batch := range batches(jobs) {
		needed := neededBy(batch)
		unload(slice.Filter(loaded, func(f *featureSet) bool { return !slices.Contains(needed, f) }))
		loaded = needed
		missing := slice.Filter(needed, func(f *featureSet) bool { return f.features == nil })
		if err := loadAll(ctx, missing, o); err != nil {
			return err
		}
		err := parallel.ForAtMost(ctx, jobsAtOnce(batch, parallel.Workers(ctx)), len(batch), func(i int) error {
			return batch[i].do(ctx, m, finished)
		})
		if err != nil {
			return err
		}
	}
	unload(loaded)
	return nil
}

func loadAll(ctx context.Context, all []*featureSet, o Options) error {
	for _, sets := range byReading(all) {
		if err := load(ctx, sets, o); err != nil {
			return err
		}
		if err := cmp.Or(slice.Map(sets, (*featureSet).checkSetUp)...); err != nil {
			return err
		}
	}
	return nil
}

func unload(sets []*featureSet) {
	for _, f := range sets {
		f.features = nil
	}
}

// batches groups jobs whose features fit in memory together, so that one pass over the audio serves each group.
func batches(jobs []*job) [][]*job {
	var all [][]*job
	held := map[*featureSet]bool{}
	hold := func(j *job) (more float64) {
		for _, f := range j.needed() {
			if !held[f] {
				held[f] = true
				more += f.bytes()
			}
		}
		return more
	}
	var bytes float64
	for _, j := range slices.Concat(slice.GroupBy(jobs, func(j *job) *featureSet { return j.training })...) {
		more := hold(j)
		small := more < batchBytes/1000 // as a control's features are, and so not worth another pass
		if len(all) > 0 && (bytes+more <= batchBytes || small) {
			all[len(all)-1] = append(all[len(all)-1], j)
			bytes += more
			continue
		}
		clear(held)
		all, bytes = append(all, []*job{j}), hold(j)
	}
	return all
}
