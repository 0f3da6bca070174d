package protocol_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"earmark/harness/dataset"
	_ "earmark/harness/internal/base/testenv"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// roster has counts[user][session] takes.
func roster(counts [][]int) *protocol.Roster {
	var takes []dataset.Take
	for user, sessions := range counts {
		for session, n := range sessions {
			for take := range n {
				labels := map[string]string{"microphone": fmt.Sprint("m", take%2)}
				takes = append(
					takes,
					dataset.Take{
						User:    fmt.Sprint("u", user),
						Session: fmt.Sprint(session + 1),
						Take:    fmt.Sprint(take),
						Labels:  labels,
					},
				)
			}
		}
	}
	return protocol.NewRoster(takes)
}

func even(users, sessions, takes int) *protocol.Roster {
	return roster(slices.Repeat([][]int{slices.Repeat([]int{takes}, sessions)}, users))
}

func folds(r *protocol.Roster, yaml string) ([]protocol.Fold, error) {
	settings, err := setting.Read[protocol.Settings](yaml, setting.Source{})
	if err != nil {
		return nil, err
	}
	shared, _, err := settings.Folds(r, 1)
	var all []protocol.Fold
	for _, fold := range shared {
		all = append(all, fold.Apart()...)
	}
	return all, err
}

func training(fold protocol.Fold) (takes []int) {
	for _, enrolment := range fold.Enrolments {
		takes = append(takes, enrolment.Takes...)
	}
	return takes
}

// The counts are the papers' own.
func TestThePapersFolds(t *testing.T) {
	for _, c := range []struct {
		yaml                   string
		roster                 *protocol.Roster
		folds, training, tests int
	}{
		{"{type: leave-one-user-out, train_sessions: 1}", even(10, 2, 5), 20, 45, 55},
		{"{train_sessions: 1}", even(50, 4, 25), 4, 1250, 3750},
		{"{train_sessions: 2}", even(50, 4, 25), 6, 2500, 2500},
		{"{train_sessions: 3}", even(50, 4, 25), 4, 3750, 1250},
		{"{type: random-split, test_share: 25%, repeats: 2}", even(50, 4, 25), 2, 3750, 1250},
		{"{train: [1, 2, 3, 4], test: [5, 6, 7, 8], impostors: {sessions: [1], takes: 5}}",
			even(51, 8, 50), 1, 51 * 200, 51 * 205},
		{"{by: microphone, train: m0}", even(3, 2, 3), 1, 12, 6},
		{"{train: [1], user_folds: 3}", even(6, 2, 5), 3, 10, 10},
	} {
		got, err := folds(c.roster, c.yaml)
		if err != nil || len(got) != c.folds {
			t.Fatalf("%s: %d folds, %v", c.yaml, len(got), err)
		}
		for _, fold := range got {
			if len(training(fold)) != c.training || len(fold.Tests) != c.tests {
				t.Errorf(
					"%s, %s: %d training and %d test takes",
					c.yaml,
					fold.Name,
					len(training(fold)),
					len(fold.Tests),
				)
			}
		}
	}
}

func TestAUserWhoLacksASessionIsEvaluatedWhereverPossible(t *testing.T) {
	got, err := folds(roster([][]int{{1, 1, 1}, {1, 1, 1}, {1, 0, 1}}), "{}")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][]int{nil, {2}, nil} {
		if !slices.Equal(got[i].Absent, want) || len(got[i].Enrolments) != 3-len(want) {
			t.Errorf("%s: absent %v, %d enrolled", got[i].Name, got[i].Absent, len(got[i].Enrolments))
		}
	}
	if last := got[1].Tests[len(got[1].Tests)-1]; last.Takes[0] != 7 || last.Claims != score.Others {
		t.Errorf("the user without a model is not an impostor: %+v", last)
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		yaml   string
		roster *protocol.Roster
	}{
		"only one session":    {"{}", even(3, 1, 4)},
		"only one user":       {"{}", even(1, 2, 4)},
		`no session "3"`:      {"{train: [3]}", even(3, 2, 4)},
		"leaves none to test": {"{train_sessions: 2}", even(3, 2, 4)},
		"no genuine trials":   {"{train: [1]}", roster([][]int{{1, 0}, {1, 0}, {0, 1}})},
		"share no training":   {"{}", roster([][]int{{1, 1}, {0, 0, 1, 1}})},
		"needs two users":     {"{user_folds: 2}", even(3, 2, 4)},
		"ways to choose":      {"{train_sessions: 50}", even(2, 100, 1)},
		`mean "microphone"`:   {"{by: mikrophone}", even(3, 2, 4)},
	} {
		if _, err := folds(c.roster, c.yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", c.yaml, err, want)
		}
	}
}

func TestNothingIsLearntFromATest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 4), 3, 3), 4, 12).Draw(t, "counts")
		yaml := rapid.SampledFrom([]string{
			"type: session-split",
			"train_sessions: 2",
			"type: leave-one-user-out",
			"type: random-split",
			"train: [1]\nimpostors: {sessions: [1, 2], takes: 2}",
		}).Draw(t, "protocol") + rapid.SampledFrom([]string{"", "\nuser_folds: 2", "\nuser_folds: 3"}).Draw(t, "groups")
		r := roster(counts)
		all, err := folds(r, yaml)
		if err != nil {
			t.Skip()
		}
		for _, fold := range all {
			unseen := map[int]bool{}
			for _, test := range fold.Tests {
				unseen[test.Takes[0]] = true
				user := test.User
				if slices.ContainsFunc(fold.Background, func(m protocol.Member) bool { return m.User == user }) {
					t.Fatalf("%s: user %d is tested and in the background", fold.Name, user)
				}
				if test.Claims != score.Others && slices.Contains(training(fold), test.Takes[0]) {
					t.Fatalf("%s: take %d meets the model that it trained", fold.Name, test.Takes[0])
				}
			}
			learnt := training(protocol.Fold{Enrolments: fold.Untested()})
			for _, inner := range fold.Inner(r) {
				learnt = append(learnt, training(inner)...)
				for _, test := range inner.Tests {
					learnt = append(learnt, test.Takes[0])
				}
			}
			if slices.ContainsFunc(learnt, func(take int) bool { return unseen[take] }) {
				t.Fatalf("%s: something is learnt from a test", fold.Name)
			}
		}
	})
}
