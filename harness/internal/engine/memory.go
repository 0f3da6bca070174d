package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/leak"
)

// Bytes that were measured on runs of many sizes.
const (
	recordBytes     = 200 // for each take of each feature set
	factsBytes      = 400 // for each recording
	scoreBytes      = 8
	rankedBytes     = 5  // more for each score whose metrics are being computed
	rankedTestBytes = 45 // and for each of those tests
	reportBytes     = 30e6
)

// use is memory that one remedy would lower.
type use struct {
	bytes        float64
	what, remedy string
}

// peak is the most bytes that a process occupies for some jobs, with a cold cache and the report.
func (p *Plan) peak(jobs []*job, workers int) float64 {
	return memory.Peak(total(p.uses(jobs, workers)), p.takesUse().bytes)
}

// ShardMemory returns the bytes that the largest of n shards needs, and those of the run that gathers them.
func (p *Plan) ShardMemory(ctx context.Context, n, workers int) (shard, gathering float64, err error) {
	shards := p.shards(n) // first, as sampling refines the costs by which they are dealt
	err = p.sample(ctx, mostTakes)
	shard = slices.Max(slice.Map(shards, func(jobs []*job) float64 { return p.peak(jobs, workers) }))
	return shard, p.peak(p.jobs.all, workers), err
}

// Fit returns a context with as many of its workers as the memory allows. It refuses a plan that is
// too large even for one.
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
	if fitting := sort.Search(workers, func(i int) bool { return !fits(i + 1) }); fitting > 0 {
		return parallel.WithWorkers(ctx, fitting), nil
	}
	most := slices.MaxFunc(p.uses(jobs, 1), func(a, b use) int { return cmp.Compare(a.bytes, b.bytes) })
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

// uses lists what is held when the most is: while features are computed, while models are trained,
// or while the scores are analysed.
func (p *Plan) uses(jobs []*job, workers int) []use {
	takes, scores := p.takesUse(), p.scoresUse(jobs)
	stages := [][]use{{takes}}
	if len(jobs) == len(p.jobs.all) && !p.handsOver { // a shard leaves the analysis to another process
		stages = append(stages, []use{takes, p.analysisUse(workers)})
	}
	for _, batch := range batches(jobs) {
		sets := neededBy(batch)
		features := featuresUse(sets)
		stages = append(stages, []use{takes, features, decodingUse(sets, workers)})
		if !p.handsOver {
			stages = append(stages, []use{takes, features, scores, modelsUse(batch, workers)})
		}
	}
	return slices.MaxFunc(stages, func(a, b []use) int { return cmp.Compare(total(a), total(b)) })
}

func (p *Plan) takesUse() use {
	bytes := 0
	for _, f := range p.featureSets.all {
		bytes += len(f.Takes) * recordBytes
	}
	for _, r := range p.readings.all {
		if r.kind == pipeline.Audio {
			bytes += len(r.Takes) * factsBytes
		}
	}
	return use{
		p.ownBytes + float64(bytes),
		"the lists of takes and tests", "use fewer takes or folds, or a smaller sweep",
	}
}

func featuresUse(sets []*featureSet) use {
	u := use{what: "the features", remedy: "set audio.length or features.pool, or use fewer takes"}
	for _, f := range sets {
		if f.kind != pipeline.Table { // whose features are its rows
			u.bytes += f.bytes()
		}
	}
	return u
}

func decodingUse(sets []*featureSet, workers int) use {
	u := use{what: "decoding and checking the takes", remedy: "cut long takes with dataset.cut, or lower audio.rate"}
	for _, f := range sets {
		if f.kind == pipeline.Audio {
			longest := slices.Sorted(slices.Values(f.seconds))[max(len(f.seconds)-workers, 0):]
			bytes := floats.Sum(slice.Map(longest, f.decodingBytes))
			u.bytes = max(u.bytes, bytes+float64(len(f.Takes))*leak.Bytes(stat.Mean(f.seconds, nil), f.rate))
		}
	}
	return u
}

// decodingBytes is what one worker holds for a take of so many seconds.
func (f *featureSet) decodingBytes(seconds float64) float64 {
	rate := float64(cmp.Or(f.front.Audio.Rate, f.rate))
	samples := seconds * rate
	if recorded := seconds * float64(f.rate); recorded*float64(f.channels) <= source.MostHeldSamples {
		samples += recorded * float64(f.channels+1)
	}
	return 4*samples + feature.WorkingBytes(f.front.Features.Preset.Value, f.cutSeconds(seconds), rate)
}

func modelsUse(batch []*job, workers int) use {
	var largest classifier.Memory
	for _, j := range batch {
		m := j.memory()
		largest = classifier.Memory{
			Models:  max(largest.Models, m.Models+m.Garbage),
			Fitting: max(largest.Fitting, m.Fitting), PerWorker: max(largest.PerWorker, m.PerWorker),
		}
	}
	atOnce := min(jobsAtOnce(batch, workers), len(batch))
	return use{
		float64(atOnce)*(largest.Models+largest.Fitting) + float64(workers)*largest.PerWorker,
		"training the models", "choose smaller models, or set protocol.train_takes or protocol.users",
	}
}

// memory counts the models of every member of a chain, which are trained in turn.
func (j *job) memory() (all classifier.Memory) {
	for _, same := range slice.GroupBy(j.outputs.all, func(o *output) cache.Key { return o.backEndKey }) {
		o := same[0]
		size := o.size()
		m := o.Classifier.Memory(size)
		if o.Project != nil { // which copies every take
			m.Fitting += float64(4 * size.Width * (size.Enrolled.Frames + size.Others.Frames))
		}
		all.Models, all.Garbage = all.Models+m.Models, all.Garbage+m.Garbage
		all.Fitting, all.PerWorker = max(all.Fitting, m.Fitting), max(all.PerWorker, m.PerWorker)
	}
	return all
}

func (p *Plan) scoresUse(jobs []*job) use {
	scores := 0
	for _, j := range jobs {
		for _, o := range j.outputs.all {
			scores += len(o.rows) * len(j.fold.Enrolments)
		}
	}
	return use{
		float64(scores * scoreBytes), wording.Count(scores, "score"),
		"use fewer folds or users (protocol.train, protocol.users, protocol.user_folds) or a smaller sweep",
	}
}

func (p *Plan) analysisUse(workers int) use {
	u := p.scoresUse(p.jobs.all)
	var ranked []float64
	for _, v := range p.evaluations {
		scores, tests := v.count()
		if len(v.parts) > 1 || v.folds[0].Attempts > 1 { // fused or pooled scores are new ones
			u.bytes += float64(scores * scoreBytes)
		}
		ranked = append(ranked, float64(scores*rankedBytes+tests*rankedTestBytes))
	}
	slices.Sort(ranked)
	u.bytes += reportBytes + floats.Sum(ranked[max(len(ranked)-workers, 0):])
	return u
}

// count returns how many scores and tests the evaluation's folds have.
func (v *evaluation) count() (scores, tests int) {
	for _, fold := range v.folds {
		scores, tests = scores+len(fold.Tests)*len(fold.Enrolments), tests+len(fold.Tests)
	}
	return scores, tests
}
