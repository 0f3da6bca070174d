package leak_test

import (
	"fmt"
	"testing"
	"time"

	"earmark/harness/dataset"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

func TestACopyOfATrainingTakeLeaksIfAnHonestTestMeetsItsModel(t *testing.T) {
	roster := protocol.NewRoster([]dataset.Take{{User: "a"}, {User: "b", Take: "1"}, {User: "b", Take: "2"}})
	twins := []leak.Twins{{Takes: []int{0, 2}, Whole: true}} // b's second take is a copy of a's
	for _, c := range []struct {
		name  string
		test  score.Test
		leaks bool
	}{
		{"against everyone", score.Test{User: 1, Claims: score.Everyone}, true},
		{"as an impostor", score.Test{User: 1, Claims: score.Others}, true},
		{"against b alone", score.Test{User: 1, Claims: score.Own}, false},
		{"as a replay", score.Test{User: 0, Claims: score.Own, Attack: "replay"}, false},
	} {
		c.test.Takes = []int{2}
		fold := protocol.Fold{
			Enrolments: []protocol.Enrolment{{User: 0, Takes: []int{0}}, {User: 1, Takes: []int{1}}},
			Tests:      []score.Test{c.test},
		}
		if err := new(leak.Screen).Check(roster, twins, []protocol.Fold{fold}); (err != nil) != c.leaks {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestCutsOfOneFileAreTwinsWhereTheyOverlap(t *testing.T) {
	takes := []dataset.Take{
		{Path: "a", End: 2 * time.Second},
		{Path: "a", Start: 2 * time.Second}, // only touches the first, and runs to the end of the file
		{Path: "a", Start: 5 * time.Second, End: 6 * time.Second},
		{Path: "b", End: time.Second},
		{Path: "b"},
	}
	twins := leak.Find(takes, make([]leak.Print, len(takes)))
	if len(twins) != 2 || fmt.Sprint(twins[0].Takes, twins[1].Takes) != "[1 2] [3 4]" {
		t.Errorf("got %v, want takes 1 and 2, and 3 and 4", twins)
	}
}

// Pairs would number half a million here.
func TestOverlappingWindowsAreOneGroupOfWhichOnlyNeighboursLeak(t *testing.T) {
	const windows, trained, length = 2000, 1000, 300 * time.Millisecond
	takes := []dataset.Take{{User: "a", Path: "a"}}
	fold := protocol.Fold{Enrolments: []protocol.Enrolment{{User: 0, Takes: []int{0}}, {User: 1}}}
	for i := range windows {
		start := time.Duration(i) * time.Millisecond
		takes = append(takes, dataset.Take{User: "b", Path: "b", Start: start, End: start + length})
		if i >= 500 && i < 500+trained {
			fold.Enrolments[1].Takes = append(fold.Enrolments[1].Takes, i+1)
		} else {
			fold.Tests = append(fold.Tests, score.Test{User: 1, Takes: []int{i + 1}, Claims: score.Everyone})
		}
	}
	twins := leak.Find(takes, make([]leak.Print, len(takes)))
	if len(twins) != 1 || len(twins[0].Takes) != windows {
		t.Fatalf("%d groups", len(twins))
	}
	screen := leak.Screen{Drops: true}
	if err := screen.Check(protocol.NewRoster(takes), twins, []protocol.Fold{fold}); err != nil {
		t.Fatal(err)
	}
	// Training covers 500 to 1799 ms. Windows 0 to 200 end in time, and those from 1799 on start late enough.
	left := screen.Without(fold).Tests
	if len(left) != 402 || left[200].Takes[0] != 1+200 || left[201].Takes[0] != 1+1799 {
		t.Errorf("%d tests are left", len(left))
	}
}
