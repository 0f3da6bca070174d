package engine

import (
	"fmt"
	"maps"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// watchForLeaks adds a protocol's folds to those that are checked.
func (r *reading) watchForLeaks(s *splits) {
	if !slices.Contains(r.splits, s) {
		r.splits = append(r.splits, s)
	}
}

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
	var h hasher
	h.keys(r.digests...)
	for _, take := range r.Takes {
		h.texts(take.Place())
	}
	return derive(h.sum(), "twins")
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
	var refusing []protocol.Fold
	for _, s := range r.splits {
		for _, fold := range s.folds {
			// An attack may well be a copy: that is what a replay is.
			if slices.ContainsFunc(fold.Tests, func(t score.Test) bool { return t.Attack != "" }) {
				fold.Tests = slice.Filter(fold.Tests, func(t score.Test) bool { return t.Attack == "" })
			}
			if !s.dropsLeaks {
				refusing = append(refusing, fold)
			} else if err := s.drop(r.roster, fold, leak.Leaks(r.roster, twins, fold)); err != nil {
				return err
			}
		}
	}
	return leak.Check(r.roster, twins, refusing)
}

func (s *splits) drop(r *protocol.Roster, fold protocol.Fold, leaks []leak.Leak) error {
	if s.dropped[fold.Name] == nil {
		s.dropped[fold.Name] = map[int]string{}
	}
	for _, l := range leaks {
		s.dropped[fold.Name][l.Test] = r.Takes[l.Source].Place()
	}
	if !s.withoutLeaks(fold).HasGenuine() {
		return fmt.Errorf("every genuine test of the fold %q shares samples with a take that is learnt from, so "+
			"protocol.leaks: drop leaves nothing to measure; the tests have to be recordings of their own", fold.Name)
	}
	if err := s.withoutLeaks(fold).CheckAttempts(r); err != nil {
		return fmt.Errorf("once the leaks are dropped, protocol.%w", err)
	}
	return nil
}

func (s *splits) withoutLeaks(fold protocol.Fold) protocol.Fold {
	if dropped := s.dropped[fold.Name]; len(dropped) > 0 {
		fold.Tests = slice.Filter(fold.Tests, func(t score.Test) bool { return dropped[t.Takes[0]] == "" })
	}
	return fold
}

// droppedTakes names the takes that some fold did not test, because they leak.
func (v *evaluation) droppedTakes() (names []string) {
	anywhere := map[int]string{}
	for _, fold := range v.splits.folds {
		maps.Copy(anywhere, v.splits.dropped[fold.Name])
	}
	for _, take := range slices.Sorted(maps.Keys(anywhere)) {
		names = append(names, v.corpus.Takes[take].Place()+" (repeats "+anywhere[take]+")")
	}
	return names
}
