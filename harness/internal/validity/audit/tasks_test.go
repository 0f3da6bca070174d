package audit_test

import (
	"testing"

	"earmark/harness/internal/validity/audit"
	"earmark/harness/score"
)

func TestOnlyGenuineTestsDecideWhetherTwoResultsHaveTheSameTests(t *testing.T) {
	with := func(second score.Test) *score.Set {
		second.Takes = []int{1}
		return &score.Set{
			Users: []string{"a"}, Takes: []score.Take{{Take: "1"}, {Take: "2"}},
			Tables: []score.Table{{Tests: []score.Test{{Takes: []int{0}}, second}}},
		}
	}
	genuine, impostor := with(score.Test{Claims: score.Own}), with(score.Test{Claims: score.Others})
	if audit.SameTests(genuine, impostor) {
		t.Error("a take that is only an impostor's counts as tested")
	}
	if !audit.SameTests(genuine, with(score.Test{Claims: score.Everyone})) {
		t.Error("the same genuine tests count as different")
	}
}
