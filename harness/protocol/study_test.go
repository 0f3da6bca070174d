package protocol_test

import (
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/base/slice"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

func mustFolds(t *testing.T, r *protocol.Roster, yaml string) []protocol.Fold {
	t.Helper()
	all, err := folds(r, yaml)
	if err != nil {
		t.Fatal(yaml, err)
	}
	return all
}

func enrolledUsers(fold protocol.Fold) []int {
	return slice.Map(fold.Enrolments, func(e protocol.Enrolment) int { return e.User })
}

func TestSmallerDrawsArePartOfLargerOnes(t *testing.T) {
	r := even(12, 2, 10)
	small := mustFolds(t, r, "{train: [1], train_takes: 2, users: 4, repeats: 6, user_folds: 2}")
	large := mustFolds(t, r, "{train: [1], train_takes: 5, users: 8, repeats: 6, user_folds: 2}")
	if len(small) != 12 || small[1].Name != "train 1, draw 2, group 1" || small[1].Split != "1" {
		t.Fatalf("%d folds, the second %+v", len(small), small[1])
	}
	different := map[int]bool{}
	for i, fold := range small {
		if len(training(fold)) != 2*2 || len(training(large[i])) != 4*5 || len(fold.Tests) != 2*10 ||
			len(fold.Background) != 2 {
			t.Errorf("%s has the wrong size", fold.Name)
		}
		for _, take := range training(fold) {
			different[take] = true
			if !slices.Contains(training(large[i]), take) || r.UserOf[take]%2 != fold.Group {
				t.Errorf("%s: take %d is not in the larger draw, or its user changed groups", fold.Name, take)
			}
		}
	}
	if len(different) < 20 {
		t.Errorf("all draws together have only %d different takes", len(different))
	}
}

func TestConditionsNarrowEitherSide(t *testing.T) {
	r := even(8, 2, 4)
	const where = "train_where: {microphone: [m0]}, test_where: {microphone: [m1]}, user_folds: 2}"
	for _, scheme := range []string{"{", "{type: leave-one-user-out, ", "{type: random-split, test_share: 50%, "} {
		for _, fold := range mustFolds(t, r, scheme+where) {
			learnt := training(fold)
			for _, member := range fold.Background {
				learnt = append(learnt, member.All...)
			}
			tested := slice.Map(fold.Tests, func(t score.Test) int { return t.Takes[0] })
			odd := func(take int) bool { return take%2 == 1 }
			if slices.ContainsFunc(learnt, odd) || len(slice.Filter(tested, odd)) != len(tested) || tested == nil {
				t.Errorf("%s%s learns from %v and tests %v", scheme, fold.Name, learnt, tested)
			}
		}
	}
}

// attacked has three users with two takes in each of two sessions, and an outsider. u0 is replayed in
// a third session, and the outsider mimics u1 twice.
func attacked() *protocol.Roster {
	takes := roster([][]int{{2, 2, 1}, {2, 2}, {2, 2}, {2}}).Takes
	for i := range takes {
		takes[i].Labels = map[string]string{"kind": "honest", "victim": ""}
	}
	takes[4].Labels["kind"] = "replay"
	for _, take := range takes[13:] {
		take.Labels["kind"], take.Labels["victim"] = "mimic", "u1"
	}
	return protocol.NewRoster(takes)
}

const attacks = "attacks: {label: kind, values: [replay, mimic], target: victim}"

func TestAttacksMeetEveryModelOfTheirTargetAndNeverTrain(t *testing.T) {
	want := []score.Test{
		{Takes: []int{4}, User: 0, Attack: "replay", Claims: score.Own},
		{Takes: []int{13}, User: 1, Attack: "mimic", Claims: score.Own},
		{Takes: []int{14}, User: 1, Attack: "mimic", Claims: score.Own},
	}
	for scheme, count := range map[string]int{"session-split": 2, "leave-one-user-out": 6, "random-split": 1} {
		all := mustFolds(t, attacked(), "{type: "+scheme+", "+attacks+"}")
		if len(all) != count {
			t.Errorf("%s: %d folds", scheme, len(all))
		}
		for _, fold := range all {
			onEnrolled := slice.Filter(want, func(t score.Test) bool {
				return slices.Contains(enrolledUsers(fold), t.User)
			})
			got := slice.Filter(fold.Tests, func(t score.Test) bool { return t.Takes[0] == 4 || t.Takes[0] > 12 })
			trains := slices.ContainsFunc(training(fold), func(take int) bool { return take == 4 || take > 12 })
			if !slices.EqualFunc(got, onEnrolled, score.Test.Equal) || trains || fold.Absent != nil {
				t.Errorf("%s, %s: %+v", scheme, fold.Name, fold)
			}
		}
	}
}

func TestAttemptsPoolConsecutiveTakesOfOneSession(t *testing.T) {
	r := even(2, 3, 5)
	pooled := mustFolds(t, r, "{train: [1], attempts: 2}")[0].Pooled(r)
	want := [][]int{{5, 6}, {7, 8}, {10, 11}, {12, 13}, {20, 21}, {22, 23}, {25, 26}, {27, 28}}
	got := slice.Map(pooled.Tests, func(t score.Test) []int { return t.Takes })
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v", got)
	}
}

func TestStudiesThatTheDataCannotServeAreRefused(t *testing.T) {
	for yaml, want := range map[string]string{
		"{train_takes: 3, " + attacks + "}":                     "u0 has only 2 training takes",
		"{users: 4, " + attacks + "}":                           "only 3 users",
		"{users: 3, user_folds: 2}":                             "ask for 4 or more",
		"{attempts: 3, " + attacks + "}":                        "at most 2 tests",
		"{attempts: 2, " + attacks + "}":                        "at most 1 replay attacks on u0",
		"{attacks: {label: kind, values: [mimic]}}":             `attacks "u3", who has no honest take`,
		"{attacks: {label: kind, values: [mimik]}}":             `"mimic"`,
		"{attacks: {label: knd, values: [mimic]}}":              `no label "knd"`,
		"{train_where: {kind: [honest]}, test_where: {x: [y]}}": `no label "x"`,
		"{train_where: {kind: [replay]}}":                       "leave no fold",
	} {
		if _, err := folds(attacked(), yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", yaml, err, want)
		}
	}
}

func TestSlipsInLabelsAreNamed(t *testing.T) {
	for _, c := range []struct {
		take             int
		kind, yaml, want string
	}{
		{14, "mimic", attacks, ""},
		{14, "Mimic", attacks, `"Mimic" would count as honest`},
		{14, "mimc", attacks, `(kind "mimc")`},
		{0, "Honest", attacks + ", test_where: {kind: [honest]}", `"Honest" do not meet`},
	} {
		takes := attacked().Takes
		takes[c.take].Labels["kind"] = c.kind
		settings, err := setting.Read[protocol.Settings]("{"+c.yaml+"}", setting.Source{})
		if err != nil {
			t.Fatal(err)
		}
		_, said, err := settings.Folds(protocol.NewRoster(takes), 1)
		if err != nil {
			said = append(said, err.Error())
		}
		if got := strings.Join(said, "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.kind, got, c.want)
		}
	}
}
