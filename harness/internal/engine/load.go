package engine

import (
	"cmp"
	"context"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/leak"
)

// loader fills feature sets of one reading in a single pass over its takes.
type loader struct {
	*reading
	sets   []*featureSet
	prints []leak.Print // nil unless its twins have yet to be found
	cache  *cache.Store
	meter  *meter
}

// load fills the feature sets, and checks their takes.
func load(ctx context.Context, sets []*featureSet, o Options) error {
	l := loader{reading: sets[0].reading, sets: sets}
	n := len(l.Takes)
	l.meter = newMeter(o.Progress, "features", float64(n))
	if l.kind == pipeline.Audio { // other inputs are as quick to read as the cache
		l.cache = o.Cache
	}
	twins, twinsKnown := l.cachedTwins(l.cache)
	if !twinsKnown {
		l.prints = make([]leak.Print, n)
	}
	for _, f := range sets {
		f.features, f.takes = make([]feature.Matrix, n), make([]takeRecord, n)
	}
	// A cache entry holds a chunk of takes, since a file for each would cost more than it saves.
	size := min(max(n/16, 1), 256)
	err := parallel.For(ctx, (n+size-1)/size, func(chunk int) error {
		return l.loadChunk(ctx, chunk*size, min((chunk+1)*size, n))
	})
	if err != nil {
		return err
	}
	for _, f := range sets {
		if err := cmp.Or(f.checkAlike(), f.checkSought()); err != nil {
			return err
		}
		if f.shown != nil {
			f.shown.See(f.features, f.takes[0].Facts.Rate)
		}
	}
	if !twinsKnown {
		twins = leak.Find(l.Takes, l.prints)
		if err := putEntry(l.cache, l.twinsKey(), twins, nil); err != nil {
			return err
		}
	}
	return l.checkLeaks(twins)
}

func (l *loader) loadChunk(ctx context.Context, from, to int) error {
	chunk := join(l.digests[from:to]...)
	missing := slice.Filter(l.sets, func(f *featureSet) bool { return !f.restore(l.cache, chunk, from) })

	err := parallel.For(ctx, to-from, func(i int) error {
		defer l.meter.add(1)
		return l.loadTake(from+i, missing)
	})
	if err != nil || l.cache == nil {
		return err
	}
	for _, f := range missing {
		if err := f.save(l.cache, chunk, from, to); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadTake(take int, sets []*featureSet) error {
	if len(sets) == 0 && l.prints == nil {
		return nil
	}
	content, err := l.load(take)
	if err == nil && l.prints != nil {
		err = l.fingerprint(&l.prints[take], take, content)
	}
	if err != nil {
		return err
	}
	if len(sets) == 0 && content.Stream != nil { // its features were cached, and its print needs a reading
		return content.Stream.Blocks(content.Stream.Length, func(audio.Recording) error { return nil })
	}
	acquired, err := l.acquire(sets, take, content)
	if err != nil {
		return err
	}
	for i, a := range acquired {
		if sets[i].shown != nil {
			sets[i].shown.Hear(take, a)
		}
		if !l.rehearsed || a.Features.Frames == 1 {
			sets[i].features[take] = a.Features
		}
		sets[i].takes[take] = takeRecord{
			Facts: a.Facts, Failure: a.Failure, Frames: a.Features.Frames, Width: a.Features.Width,
			Variances: len(a.Features.Variances), Notes: len(a.Features.Notes), Widths: a.Features.Widths,
		}
	}
	l.inputs[take].Release(content)
	return nil
}

func (f *featureSet) save(store *cache.Store, chunk cache.Key, from, to int) error {
	var numbers [][]float32
	for _, features := range f.features[from:to] {
		numbers = append(numbers, features.Data, features.Variances, features.Notes)
	}
	return putEntry(store, join(f.key, chunk), f.takes[from:to], memory.Bytes(slices.Concat(numbers...)))
}

// restore reports whether the store had the chunk that starts at that take.
func (f *featureSet) restore(store *cache.Store, chunk cache.Key, from int) bool {
	takes, bytes, ok := getEntry[[]takeRecord](store, join(f.key, chunk))
	numbers := memory.View[float32](bytes)
	next := func(n int) (values []float32) { // nil for none
		values, numbers = append(values, numbers[:n]...), numbers[n:]
		return values
	}
	for i, take := range takes {
		m := feature.Matrix{Frames: take.Frames, Width: take.Width, Widths: take.Widths}
		m.Data, m.Variances, m.Notes = next(m.Frames*m.Width), next(take.Variances), next(take.Notes)
		f.takes[from+i], f.features[from+i] = take, m
	}
	return ok
}
