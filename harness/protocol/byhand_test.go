package protocol_test

import (
	"fmt"
	"testing"

	"earmark/harness/protocol"
)

func mustFold(t *testing.T, r *protocol.Roster, yaml string) []protocol.Fold {
	t.Helper()
	all, err := folds(r, yaml)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestOnlyTakesThatAreLeftOverGoUnpooled(t *testing.T) {
	r := roster([][]int{{1, 4}, {1, 3}}) // the tests are takes 1 to 4, and 6 to 8
	var got [][]int
	for _, test := range mustFold(t, r, "{train: [1], attempts: 2}")[0].Pooled(r).Tests {
		got = append(got, test.Takes)
	}
	if fmt.Sprint(got) != "[[1 2] [3 4] [6 7]]" {
		t.Errorf("got %v", got)
	}
}

// There are 184,756 ways to draw 10 takes of 20.
func TestEachRepeatDrawsOtherTrainingTakes(t *testing.T) {
	draws := map[string]bool{}
	for _, fold := range mustFold(t, even(2, 2, 20), "{train: [1], train_takes: 10, repeats: 3}") {
		draws[fmt.Sprint(fold.Enrolments[0].Takes)] = true
	}
	if len(draws) != 3 {
		t.Errorf("three repeats drew %v", draws)
	}
}

func TestARandomShareIsRoundedToTheNearestTake(t *testing.T) {
	for takes, want := range map[int]int{2: 1, 5: 1, 7: 2, 9: 2, 11: 3} {
		fold := mustFold(t, even(2, 1, takes), "{type: random-split, test_share: 25%}")[0]
		if len(fold.Tests) != 2*want {
			t.Errorf("%d takes each: %d tests of two users, want %d each", takes, len(fold.Tests), want)
		}
	}
}

func TestEachHalfOfABackgroundIsTheBackgroundOfTheOther(t *testing.T) {
	r := even(8, 2, 1) // the first group has the even users, and the odd ones are its background
	var got []string
	for _, inner := range mustFold(t, r, "{train: [1], user_folds: 2}")[0].Inner(r) {
		enrolled, background := inner.Enrolments, inner.Background
		got = append(got, fmt.Sprint(enrolled[0].User, enrolled[1].User, background[0].User, background[1].User))
	}
	if fmt.Sprint(got) != "[1 5 3 7 3 7 1 5]" {
		t.Errorf("got %q", got)
	}
}

func TestTheNearestThirdOfAnOnlySessionIsHeldOut(t *testing.T) {
	for takes, want := range map[int]int{1: 0, 2: 1, 4: 1, 5: 2, 9: 3} {
		r := even(1, 1, takes)
		if got := r.HoldOut(0, r.TakesOf[0]); len(got.Test) != want || len(got.Train) != takes-want {
			t.Errorf("of %d takes, %v train and %v are held out", takes, got.Train, got.Test)
		}
	}
}
