package audit

import (
	"fmt"

	"earmark/harness/dataset"
	"earmark/harness/internal/data/source"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// CheckTakes refuses folds that try a take against a model which was trained on that very take.
func CheckTakes(r *protocol.Roster, folds []protocol.Fold) error {
	trains := make([]int, len(r.Takes)) // the user whose model each take trains, from 1
	for _, fold := range folds {
		clear(trains)
		for _, e := range fold.Enrolments {
			for _, take := range e.Takes {
				trains[take] = e.User + 1
			}
		}
		for _, test := range fold.Tests {
			if take := test.Takes[0]; trains[take] > 0 && test.Meets(trains[take]-1) {
				return fmt.Errorf("the fold %q tests %s against a model that is trained on it",
					fold.Name, r.Takes[take].Place())
			}
		}
	}
	return nil
}

// Sittings finds the closest tie between a genuine test and the takes that its user's model was trained on.
// It has at most one finding. The settings say how the sessions were made, and may be nil.
func Sittings(r *protocol.Roster, folds []protocol.Fold, made *source.Sessions) Findings {
	recording := func(t *dataset.Take) (origin, bool) {
		if made != nil && made.RecordedApart { // a file may hold several recordings, but a cut knows its own
			name := t.Labels[source.RecordingLabel]
			return origin{t.User, t.Path, name}, t.End > 0 && name != ""
		}
		return origin{user: t.User, place: t.Path}, t.End > 0
	}
	session := func(t *dataset.Take) (origin, bool) { return origin{user: t.User, name: t.Session}, true }
	sitting := func(t *dataset.Take) (origin, bool) { return origin{user: t.User}, true }
	switch {
	case onBothSides(r, folds, recording):
		return Findings{{Kind: SharedRecording}}
	case onBothSides(r, folds, session):
		return Findings{{Kind: SharedSession}}
	case made.SplitsOneSitting() && onBothSides(r, folds, sitting):
		return Findings{{Kind: SharedSitting}}
	}
	return nil
}

// origin is equal for takes that come from one recording, session or sitting.
type origin struct{ user, place, name string }

// onBothSides reports whether some fold has a training take and a genuine test of one origin.
func onBothSides(r *protocol.Roster, folds []protocol.Fold, originOf func(*dataset.Take) (origin, bool)) bool {
	numbers := map[origin]int{}
	numberOf := make([]int, len(r.Takes)) // 0 for a take that has no such origin
	for i := range r.Takes {
		if o, ok := originOf(&r.Takes[i]); ok {
			if numbers[o] == 0 {
				numbers[o] = len(numbers) + 1
			}
			numberOf[i] = numbers[o]
		}
	}
	if len(numbers) == 0 {
		return false
	}
	trained := make([]bool, len(numbers)+1)
	for _, fold := range folds {
		clear(trained)
		for _, e := range fold.Enrolments {
			for _, take := range e.Takes {
				trained[numberOf[take]] = true
			}
		}
		for _, test := range fold.Tests {
			if n := numberOf[test.Takes[0]]; n > 0 && trained[n] && test.Kind(test.User) == score.Genuine {
				return true
			}
		}
	}
	return false
}
