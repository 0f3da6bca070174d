package run

import (
	"context"
	"slices"

	"earmark/harness/internal/cache"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/system"
)

// Options say how a plan is carried out. None of them changes a result.
type Options struct {
	Cache    *cache.Store // may be nil
	Work     *cache.Store // where shards leave their scores; may be nil
	Progress Progress     // may be nil
	Sounds   bool         // also compute the spectra that a report draws

	keepModels bool
}

const (
	batchBytes = 500e6 // of features in memory, unless one job needs more
	jobsAtOnce = 4     // each holds its models; further workers help inside them
)

// execute does the jobs, and saves their scores in the store.
func (p *Plan) execute(ctx context.Context, jobs []*job, store *cache.Store, o Options) error {
	defer o.Cache.Trim()
	var cost float64
	for _, j := range jobs {
		cost += j.cost(j.pending())
	}
	scoring := newMeter(o.Progress, "training and scoring", cost)
	var loaded []*view
	for _, batch := range batches(jobs) {
		needed := viewsOf(batch)
		for _, v := range loaded {
			if !slices.Contains(needed, v) {
				v.features = nil
			}
		}
		loaded = slices.Clone(needed)
		for _, views := range byInput(slices.DeleteFunc(needed, func(v *view) bool { return v.features != nil })) {
			if err := load(ctx, views, o); err != nil {
				return err
			}
		}
		err := parallel.ForAtMost(ctx, jobsAtOnce, len(batch), func(i int) error {
			return batch[i].do(ctx, scoring, func(done *output, r *system.Recogniser) error {
				if o.keepModels {
					done.recogniser = r
				}
				return done.save(store)
			})
		})
		if err != nil {
			return err
		}
	}
	for _, v := range loaded {
		v.features = nil
	}
	return nil
}

// restore digests the data, and takes from the stores what they have of the jobs.
func (p *Plan) restore(ctx context.Context, jobs []*job, progress Progress, stores ...*cache.Store) error {
	for _, in := range p.inputs.all {
		reading := newMeter(progress, "reading", float64(len(in.Takes)))
		if err := in.digest(ctx, func() { reading.add(1) }); err != nil {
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

// batches groups jobs whose features fit in memory together, so that one pass over the audio serves each group.
func batches(jobs []*job) [][]*job {
	var all [][]*job
	held := map[*view]bool{}
	var bytes float64
	add := func(j *job) (more float64) {
		for _, v := range j.views() {
			if !held[v] {
				held[v], more = true, more+v.bytes()
			}
		}
		return more
	}
	for _, j := range slices.Concat(slice.GroupBy(jobs, func(j *job) *view { return j.view })...) {
		// A small view, such as a control's, is not worth another pass.
		if more := add(j); len(all) > 0 && (bytes+more <= batchBytes || more < batchBytes/1000) {
			all[len(all)-1], bytes = append(all[len(all)-1], j), bytes+more
			continue
		}
		held = map[*view]bool{}
		all, bytes = append(all, []*job{j}), add(j)
	}
	return all
}

func viewsOf(jobs []*job) []*view {
	return slice.Distinct(slices.Concat(slice.Map(jobs, (*job).views)...))
}
