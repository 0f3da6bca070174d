package score_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"earmark/harness/score"
)

func TestKindsOfTrial(t *testing.T) {
	for _, c := range []struct {
		test       score.Test
		own, other score.Kind
	}{
		{score.Test{Claims: score.Everyone}, score.Genuine, score.Impostor},
		{score.Test{Claims: score.Own}, score.Genuine, score.NoTrial},
		{score.Test{Claims: score.Others}, score.NoTrial, score.Impostor},
		{score.Test{Claims: score.Own, Attack: "replay"}, score.Attack, score.NoTrial},
	} {
		if own, other := c.test.Kind(0), c.test.Kind(1); own != c.own || other != c.other {
			t.Errorf("%+v: got %v and %v", c.test, own, other)
		}
	}
}

func TestAFailedTrialCountsOnlyAgainstAGenuineUser(t *testing.T) {
	for _, kind := range []score.Kind{score.Genuine, score.Impostor, score.Attack} {
		if kind.Counts(math.Inf(-1)) != (kind == score.Genuine) || !kind.Counts(-math.MaxFloat64) {
			t.Errorf("kind %v", kind)
		}
	}
}

// twoDraws tests takes 0 and 64 twice. Ann's model is the same both times, and Bob's is trained anew.
func twoDraws() *score.Set {
	set := &score.Set{Users: []string{"ann", "bob"}, Takes: make([]score.Take, 65)}
	tests := []score.Test{{Takes: []int{0}, User: 0}, {Takes: []int{64}, User: 1}}
	first, second := []score.Model{{User: 0, ID: 0}, {User: 1, ID: 1}}, []score.Model{{User: 0}, {User: 1, ID: 2}}
	set.Tables = []score.Table{
		{Models: first, Tests: tests, Scores: []float64{1, 2, math.NaN(), 4}},
		{Models: second, Tests: tests, Scores: []float64{5, 6, 7, 8}, Group: 1},
	}
	return set
}

func TestATestMeetsASharedModelOnce(t *testing.T) {
	var got []score.Trial
	for cell := range twoDraws().Cells() {
		got = append(got, cell.Trial)
		if (cell.Kind == score.Genuine) != (cell.User == cell.Model) {
			t.Errorf("%+v has the kind %v", cell.Trial, cell.Kind)
		}
	}
	want := "[{1 0 0} {2 0 1} {4 1 1} {6 0 1} {7 1 0} {8 1 1}]" // score, user and model
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRowsNameTheTrialsThatMeetAUserAgain(t *testing.T) {
	var got []string
	for row := range twoDraws().Rows(func(test *score.Test) bool { return test.User == 1 }) {
		got = append(got, fmt.Sprint(row.Table, row.Test, row.Columns, row.Repeats))
	}
	if want := []string{"0 1 [1] []", "1 1 [0] []", "1 1 [1] [1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSomeTablesOfASet(t *testing.T) {
	set := twoDraws()
	set.WinnerOnly = true
	second := set.Where(func(table *score.Table) bool { return table.Group == 1 })
	if len(second.Tables) != 1 || !second.WinnerOnly || !slices.Equal(second.Tables[0].Row(1), []float64{7, 8}) ||
		!slices.Equal(second.Tables[0].Genuine(), []bool{true, false, false, true}) {
		t.Errorf("got %+v", second.Tables)
	}
}

func TestALabelOfSeveralTakes(t *testing.T) {
	set := &score.Set{Users: []string{"ann", "bob"}, Takes: []score.Take{
		{User: 1, Session: "2", Take: "a", Labels: map[string]string{"room": "hall"}},
		{User: 1, Session: "2", Take: "b", Labels: map[string]string{"room": "hall"}},
	}}
	for name, want := range map[string]string{"user": "bob", "session": "2", "take": score.Mixed, "room": "hall"} {
		if got := set.Label(&score.Test{Takes: []int{0, 1}}, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
