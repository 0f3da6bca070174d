package enrol

import (
	"fmt"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// strangerGroups bounds the further trainings of an enrolment. Each keeps nine tenths of the
// users, so its scores have about the scale of the stored model's.
const strangerGroups = 10

// strangerFolds give the scores of people whom the system has never met, where an enrolment has
// learnt from all its impostors. Such a system refuses those far more surely than it does a stranger.
func strangerFolds(point *experiment.Point, fold protocol.Fold) ([]protocol.Fold, error) {
	if fold.Background != nil || !needsBackground(&point.System) {
		return nil, nil
	}
	least := 3
	for _, part := range point.System.Parts() {
		if part.Normalise != nil {
			least = 4
		}
	}
	if len(fold.Enrolments) < least {
		return nil, point.Blame("system", fmt.Errorf("learns from the enrolled users, so its thresholds are set "+
			"by keeping each of them out in turn as a stranger; that needs %d users, and there are %d; "+
			"record more users, or choose a system that learns each user alone, such as %s",
			least, len(fold.Enrolments), classifier.Simplest))
	}
	return withoutEachGroup(fold, min(strangerGroups, len(fold.Enrolments))), nil
}

// withoutEachGroup returns a fold for each group of users, which enrols the others and tests only that group.
func withoutEachGroup(whole protocol.Fold, groups int) []protocol.Fold {
	folds := make([]protocol.Fold, groups)
	groupOf := map[int]int{} // users who are not enrolled are strangers to any fold, so to the first
	for i, e := range whole.Enrolments {
		groupOf[e.User] = i % groups
	}
	for g := range folds {
		fold := &folds[g]
		fold.Name, fold.Group = whole.Name, g
		for _, e := range whole.Enrolments {
			if groupOf[e.User] != g {
				fold.Enrolments = append(fold.Enrolments, e)
			}
		}
		for _, test := range whole.Tests {
			if groupOf[test.User] == g && test.Claims != score.Own {
				test.Claims = score.Others
				fold.Tests = append(fold.Tests, test)
			}
		}
	}
	return folds
}
