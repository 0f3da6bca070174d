package run

import (
	"context"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/cache"
	"earmark/harness/internal/frontend"
	"earmark/harness/internal/leak"
	"earmark/harness/internal/parallel"
)

// loader fills views of one input in a single pass over its takes.
type loader struct {
	*input
	views  []*view
	prints []leak.Print // nil once the input has been checked for leaks
	cache  *cache.Store
	meter  *meter
}

func load(ctx context.Context, views []*view, o Options) error {
	l := loader{input: views[0].input, views: views}
	n := len(l.Takes)
	l.meter = newMeter(o.Progress, "features", float64(n))
	if l.audio {
		l.cache = o.Cache
	}
	if !l.checked {
		l.prints = make([]leak.Print, n)
	}
	for _, v := range views {
		v.features, v.facts, v.failed = make([]feature.Matrix, n), make([]frontend.Facts, n), make([]bool, n)
	}
	// A cache entry holds a chunk of takes, since a file for each would cost more than it saves.
	size := min(max(n/16, 1), 256)
	err := parallel.For(ctx, (n+size-1)/size, func(chunk int) error {
		return l.chunk(ctx, chunk*size, min((chunk+1)*size, n))
	})
	if err != nil {
		return err
	}
	for _, v := range views {
		for i, features := range v.features {
			if v.failed[i] = features.Frames == 0; !v.failed[i] {
				v.width = features.Width
			}
		}
		if err := v.checkAlike(); err != nil {
			return err
		}
	}
	if l.prints == nil {
		return nil
	}
	return l.checkLeaks(l.prints)
}

func (l *loader) chunk(ctx context.Context, from, to int) error {
	key := func(what string) cache.Key {
		var p packer
		p.texts(what)
		p.keys(l.digests[from:to]...)
		return p.sum()
	}
	missing := slices.DeleteFunc(slices.Clone(l.views), func(v *view) bool {
		entry, ok := l.cache.Get(key(v.key))
		if ok {
			v.unpack(entry, from, to)
		}
		return ok
	})
	printing := l.prints != nil
	if entry, ok := l.cache.Get(key("prints")); ok && printing {
		unpackPrints(entry, l.prints[from:to])
		printing = false
	}
	if printing && len(missing) == 0 {
		missing = l.views[:1]
	}
	err := parallel.For(ctx, to-from, func(i int) error {
		defer l.meter.add(1)
		return l.take(from+i, missing, printing)
	})
	for _, v := range missing {
		if err == nil && l.cache != nil {
			err = l.cache.Put(key(v.key), v.pack(from, to))
		}
	}
	if err == nil && printing {
		err = l.cache.Put(key("prints"), packPrints(l.prints[from:to]))
	}
	return err
}

func (l *loader) take(i int, views []*view, printing bool) error {
	if len(views) == 0 {
		return nil
	}
	cuts, recording, err := cut(views, i)
	if err != nil {
		return err
	}
	for j, v := range views {
		v.features[i], v.facts[i] = cuts[j].Features, cuts[j].Facts
	}
	if printing {
		l.prints[i], err = l.print(i, recording, cuts[0].Features)
	}
	return err
}

func (l *loader) print(i int, recording audio.Recording, values feature.Matrix) (leak.Print, error) {
	if !l.audio {
		return leak.OfValues(values.Data), nil
	}
	var err error
	if rendered, ok := l.Takes[i].Audio.(dataset.Rendered); ok {
		recording, err = rendered.Response().Load()
	}
	return leak.OfSound(recording), err
}

func (v *view) pack(from, to int) packer {
	size := 0
	for _, features := range v.features[from:to] {
		size += 4*len(features.Data) + 64
	}
	entry := make(packer, 0, size)
	pack(&entry, v.facts[from:to]...)
	for _, features := range v.features[from:to] {
		entry.matrix(features)
	}
	return entry
}

func (v *view) unpack(entry packer, from, to int) {
	copy(v.facts[from:to], unpack[frontend.Facts](&entry))
	for i := from; i < to; i++ {
		v.features[i] = unpackMatrix(&entry)
	}
}

func packPrints(prints []leak.Print) (entry packer) {
	for _, p := range prints {
		pack(&entry, p.Whole)
		pack(&entry, p.Anchors...)
	}
	return entry
}

func unpackPrints(entry packer, prints []leak.Print) {
	for i := range prints {
		prints[i] = leak.Print{Whole: unpack[uint64](&entry)[0], Anchors: unpack[uint64](&entry)}
	}
}
