package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"earmark/harness/internal/engine/cache"
)

// shards deals the jobs, costliest first, to whichever of n shards has least to do.
// It depends only on the experiment and the data, so every process agrees on it.
func (p *Plan) shards(n int) [][]*job {
	costs := map[*job]float64{}
	for _, j := range p.jobs.all {
		costs[j] = float64(float32(j.cost(j.outputs.all))) // without the bits that processors round differently
	}
	shards, loads := make([][]*job, n), make([]float64, n)
	costliestFirst := func(a, b *job) int { return cmp.Compare(costs[b], costs[a]) }
	for _, j := range slices.SortedStableFunc(slices.Values(p.jobs.all), costliestFirst) {
		idlest := slices.Index(loads, slices.Min(loads))
		shards[idlest], loads[idlest] = append(shards[idlest], j), loads[idlest]+costs[j]
	}
	return shards
}

// MaxShards bounds the shares into which a plan is dealt.
const MaxShards = 10_000

// RunShard does the i-th of n shares of the work, from 1, and leaves its scores in Options.Work.
func (p *Plan) RunShard(ctx context.Context, i, n int, o Options) error {
	if o.Work == nil {
		return errors.New("a shard needs a work folder")
	}
	jobs := p.shards(n)[i-1] // first, as fit may refine the costs by which they are dealt
	ctx, err := p.fit(ctx, jobs)
	if err != nil {
		return err
	}
	if err := p.restore(ctx, jobs, o.Progress, o.Work); err != nil {
		return err
	}
	return execute(ctx, slices.DeleteFunc(jobs, (*job).done), o, saveIn(o.Work))
}

// Unfinished lists the shards, from 1, whose scores are not all in the work folder.
func (p *Plan) Unfinished(ctx context.Context, n int, work *cache.Store) ([]int, error) {
	if err := p.restore(ctx, p.jobs.all, nil, work); err != nil {
		return nil, err
	}
	var unfinished []int
	for i, jobs := range p.shards(n) {
		if len(slices.DeleteFunc(jobs, (*job).done)) > 0 {
			unfinished = append(unfinished, i+1)
		}
	}
	return unfinished, nil
}

func (j *job) done() bool { return len(j.pending()) == 0 }
