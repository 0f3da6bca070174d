package audit

import (
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// People finds the impostors and attackers from whom some part of a system learnt what others are like.
func People(r *protocol.Roster, folds []protocol.Fold, parts []pipeline.Part) (findings Findings) {
	add := func(f Finding) {
		if !slices.Contains(findings, f) {
			findings = append(findings, f)
		}
	}
	var learns, outside bool
	for _, part := range parts {
		learns = learns || part.LearnsFrom(classifier.BackgroundUsers)
		outside = outside || part.Scores != ""
		if part.Scores != "" && !part.UnseenImpostors {
			add(Finding{Kind: OutsideModel})
		}
	}
	var attacks []string
	for _, fold := range folds {
		if !learns && (!outside || fold.Background == nil) { // another program is handed the background
			continue
		}
		known := learntFrom(r, fold)
		for _, test := range fold.Tests {
			switch maker := r.UserOf[test.Takes[0]]; {
			case !known[maker]:
			case test.Attack == "" && test.Claims != score.Own:
				add(Finding{Kind: SeenImpostors})
			case test.Attack != "" && maker != test.User:
				attacks = append(attacks, test.Attack)
			}
		}
	}
	for _, kind := range attacks {
		add(Finding{Kind: SeenAttackers, Attack: kind})
	}
	return findings
}

// learntFrom says of each user whether their takes stand for other people in a fold.
// Without a background, the enrolled users take its place.
func learntFrom(r *protocol.Roster, fold protocol.Fold) []bool {
	known := make([]bool, len(r.Users))
	for _, member := range fold.Background {
		known[member.User] = len(member.All) > 0
	}
	if fold.Background == nil {
		for _, e := range fold.Enrolments {
			known[e.User] = true
		}
	}
	return known
}

// CheckOthers refuses a fold that leaves nothing to a system that learns from the enrolled users together.
func CheckOthers(fold protocol.Fold) error {
	if slices.ContainsFunc(fold.Untested(), func(e protocol.Enrolment) bool { return len(e.Takes) > 0 }) {
		return nil
	}
	return fmt.Errorf("the system learns from other users, but in the fold %q every training take is also an "+
		"impostor's test; limit those with protocol.impostors.takes, or take protocol.impostors.sessions from "+
		"outside the training. A system that needs a background can also get one from protocol.user_folds", fold.Name)
}
