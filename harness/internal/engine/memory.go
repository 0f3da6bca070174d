package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/leak"
)

// Bytes that were measured on runs of many sizes.
const (
	recordBytes = 300 // for each take of each feature set
	sampleBytes = 12  // for each sample of a take that is being analysed
	scoreBytes  = 8
	rankedBytes = 6 // more for each score whose metrics are being computed
	reportBytes = 30e6
)

// use is memory that one remedy would lower.
type use struct {
	bytes        float64
	what, remedy string
}

// peak is the most bytes that a process occupies for some jobs, with a cold cache and the report.
func (p *Plan) peak(jobs []*job, workers int) float64 {
	return memory.Peak(total(p.uses(jobs, workers)) + reportBytes)
}

// ShardMemory returns the bytes that the largest of n shards needs, and those of the run that gathers them.
func (p *Plan) ShardMemory(ctx context.Context, n, workers int) (shard, gathering float64, err error) {
	shards := p.shards(n) // first, as sampling refines the costs by which they are dealt
	err = p.sample(ctx, mostTakes)
	shard = slices.Max(slice.Map(shards, func(jobs []*job) float64 { return p.peak(jobs, workers) }))
	return shard, p.peak(p.jobs.all, workers), err
}

// Fit returns a context with as many of its workers as the memory allows. It refuses only a plan whose
// data does not fit even with one. Garbage does not count for that, since near the limit it is collected sooner.
func (p *Plan) Fit(ctx context.Context) (context.Context, error) { return p.fit(ctx, p.jobs.all) }

func (p *Plan) fit(ctx context.Context, jobs []*job) (context.Context, error) {
	limit, workers := memory.Available(), parallel.Workers(ctx)
	fits := func(workers int) bool { return p.peak(jobs, workers) <= limit.Bytes }
	if fits(workers) {
		return ctx, nil
	}
	if err := p.sample(ctx, mostTakes); err != nil { // one take may have been unusual
		return ctx, err
	}
	uses := p.uses(jobs, 1)
	if total(uses) <= limit.Bytes {
		fitting := sort.Search(workers, func(i int) bool { return !fits(i + 1) })
		return parallel.WithWorkers(ctx, max(fitting, 1)), nil
	}
	most := largest(uses...)
	return ctx, fmt.Errorf("this needs about %s of memory even with one worker, and %s %s. "+
		"The largest part is %s for %s; %s, or use a machine with more memory",
		memory.Text(p.peak(jobs, 1)), limit.Source, memory.Text(limit.Bytes),
		memory.Text(most.bytes), most.what, most.remedy)
}

func total(uses []use) (bytes float64) {
	for _, u := range uses {
		bytes += u.bytes
	}
	return bytes
}

func largest(uses ...use) use {
	return slices.MaxFunc(uses, func(a, b use) int { return cmp.Compare(a.bytes, b.bytes) })
}

// uses lists what is held when the most is. Decoding, training and the metrics come in turn.
func (p *Plan) uses(jobs []*job, workers int) []use {
	takes := use{p.ownBytes, "the lists of takes and tests", "use fewer takes or folds, or a smaller sweep"}
	features := use{0, "the features", "set audio.length or features.pool, or use fewer takes"}
	decoding := use{0, "decoding and checking the takes", "cut long takes with dataset.cut, or lower audio.rate"}
	models := use{0, "training the models", "choose smaller models, or set protocol.train_takes or protocol.users"}
	for _, batch := range batches(jobs) {
		var bytes float64
		for _, f := range neededBy(batch) {
			takes.bytes += float64(recordBytes * len(f.Takes))
			if f.kind != pipeline.Table { // whose features are its rows
				bytes += f.bytes()
			}
			if f.kind == pipeline.Audio {
				decoding.bytes = max(decoding.bytes, f.decodingBytes(workers))
			}
		}
		features.bytes = max(features.bytes, bytes)
		atOnce := float64(min(jobsAtOnce(batch, workers), len(batch)))
		for _, j := range batch {
			m := j.memory()
			models.bytes = max(models.bytes, atOnce*(m.Models+m.Fitting)+float64(workers)*m.PerWorker)
		}
	}
	if p.handsOver {
		return []use{takes, features, decoding}
	}
	count := 0
	for _, j := range jobs {
		for _, o := range j.outputs.all {
			count += len(o.rows) * len(j.fold.Enrolments)
		}
	}
	scores := use{
		float64(count * scoreBytes), wording.Count(count, "score"),
		"use fewer folds or users (protocol.train, protocol.users, protocol.user_folds) or a smaller sweep",
	}
	ranking := use{float64(count * rankedBytes), scores.what, scores.remedy}
	ranking.bytes *= min(float64(workers)/float64(len(p.evaluations)), 1)
	return []use{takes, features, scores, largest(decoding, models, ranking)}
}

// decodingBytes is for the takes that the workers hold, and for what the search for copies keeps of every take.
func (f *featureSet) decodingBytes(workers int) float64 {
	samples := f.usual.seconds * float64(cmp.Or(f.front.Audio.Rate, f.usual.rate))
	return sampleBytes*samples*float64(min(workers, len(f.Takes))) +
		leak.Bytes(f.usual.seconds, f.usual.rate)*float64(len(f.Takes))
}

// memory counts the models of every member of a chain, which are trained in turn.
func (j *job) memory() (all classifier.Cost) {
	for _, same := range slice.GroupBy(j.outputs.all, func(o *output) cache.Key { return o.backEndKey }) {
		cost := same[0].cost
		all.Models += cost.Models
		all.Fitting, all.PerWorker = max(all.Fitting, cost.Fitting), max(all.PerWorker, cost.PerWorker)
	}
	return all
}
