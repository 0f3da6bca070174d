package engine

import (
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/leak"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
)

// watchForLeaks adds a protocol's folds to those that are checked.
func (r *reading) watchForLeaks(s *splits) {
	if !slices.Contains(r.splits, s) {
		r.splits = append(r.splits, s)
	}
}

// print identifies a take's content. Of a rendered take it is the response that must not recur.
func (r *reading) print(take int, content pipeline.Content) (leak.Print, error) {
	if r.kind != pipeline.Audio {
		return leak.OfValues(content.Values.Data), nil
	}
	var err error
	if rendered, ok := r.Takes[take].Audio.(dataset.Rendered); ok {
		content.Recording, err = rendered.Response().Load()
	}
	return leak.OfSound(content.Recording), err
}

func (r *reading) checkLeaks(prints []leak.Print) error {
	r.leaksChecked = true
	var folds []protocol.Fold
	for _, s := range r.splits {
		folds = append(folds, s.folds...)
	}
	return leak.Check(r.roster, leak.Find(r.Takes, prints), folds)
}
