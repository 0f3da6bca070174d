package enrol

import (
	"errors"
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

func needsBackground(system *pipeline.System) bool {
	return slices.ContainsFunc(system.Parts(), func(p pipeline.Part) bool {
		return p.LearnsFrom(classifier.BackgroundUsers)
	})
}

// divide makes the fold.
func (n *Enrolment) divide(point *experiment.Point, roster *protocol.Roster, named []string) error {
	for _, name := range named {
		if !slices.Contains(roster.Users, name) {
			var mistake setting.Problems
			mistake.Add(setting.Position{Source: setting.Source{Name: "--users"}},
				"the data has no user %q; %s", name, setting.Suggest(name, roster.Users))
			return mistake
		}
	}
	all, err := point.Protocol.Enrolment(roster, point.Seed)
	if err != nil {
		return point.Blame("protocol", err)
	}
	if needsBackground(&point.System) && named == nil && point.Protocol.UserFolds > 0 {
		for i := 0; i < len(all); i += point.Protocol.UserFolds {
			named = append(named, roster.Users[all[i].User])
		}
		n.Warnings = append(n.Warnings, "the system learns from users who are not enrolled, "+
			"so only the first group of user_folds is; --users names others")
	}
	var members, background []protocol.Member
	for _, member := range all {
		switch {
		case named == nil || slices.Contains(named, roster.Users[member.User]):
			if len(member.Train) == 0 {
				n.Warnings = append(n.Warnings, roster.Users[member.User]+" has no training take, and is not enrolled")
			}
			members = append(members, member)
		case needsBackground(&point.System) || point.System.LearnsWeights():
			member.Impostor = member.Test
			background = append(background, member)
		default: // a stranger, whose takes help to set the thresholds
			member.Train, member.Impostor = nil, member.Test
			members = append(members, member)
		}
	}
	n.Fold = protocol.NewFold(members, background)
	n.Fold.Name = "enrolment"
	if len(members) < 2 || !n.Fold.HasGenuine() {
		return errors.New("a threshold is set on takes that were not trained on, " +
			"so enrolling needs two users or more, with two takes or more")
	}
	return nil
}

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
