package engine

import (
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/leak"
)

// fingerprint identifies a take's content: that of a stream once it is read. Of a rendered take
// it is the response that must not recur.
func (r *reading) fingerprint(into *leak.Print, take int, content pipeline.Content) (err error) {
	if rendered, ok := r.Takes[take].Audio.(dataset.Rendered); ok && r.kind == pipeline.Audio {
		content.Recording, err = rendered.Response().Load()
	}
	switch {
	case r.kind != pipeline.Audio:
		*into = leak.OfValues(content.Values.Data)
	case content.Stream != nil:
		into.Watch(content.Stream)
	default:
		*into = leak.OfSound(content.Recording)
	}
	return err
}

// twinsKey covers the takes' sound, their labels, and their places, by which cuts overlap.
func (r *reading) twinsKey() cache.Key {
	return derive(join(r.digests...), append(slice.Map(r.Takes, dataset.Take.Place), "twins")...)
}

// cachedTwins gives none for a reading that has been checked already.
func (r *reading) cachedTwins(store *cache.Store) (twins []leak.Twins, known bool) {
	if r.leaksChecked {
		return nil, true
	}
	twins, _, known = getEntry[[]leak.Twins](store, r.twinsKey())
	return twins, known
}

// checkLeaks refuses the tests that share samples with what is learnt from, or notes them where they are dropped.
func (r *reading) checkLeaks(twins []leak.Twins) error {
	if r.leaksChecked {
		return nil
	}
	r.leaksChecked, r.twins = true, twins
	for _, s := range r.splits {
		if err := s.leaks.Check(r.roster, twins, s.folds); err != nil {
			return err
		}
	}
	return nil
}
