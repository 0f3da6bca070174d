package study

import (
	"math"
	"testing"

	"earmark/harness/metric"
	"earmark/harness/score"
)

func TestTheConfusionMatrixCountsFailedTests(t *testing.T) {
	set := &score.Set{Users: []string{"a", "b"}, Takes: make([]score.Take, 14)}
	table := score.Table{Models: []score.Model{{User: 0}, {User: 1, ID: 1}}, Scores: []float64{0, 1, 1, 0}}
	table.Tests = []score.Test{{Takes: []int{0}, User: 1}, {Takes: []int{1}}}
	for take := 2; take < 14; take++ {
		table.Tests = append(table.Tests, score.Test{Takes: []int{take}})
		table.Scores = append(table.Scores, math.Inf(-1), math.Inf(-1))
	}
	set.Tables = []score.Table{table}
	_, percent, _ := Confusion(metric.Analyse(set), 10)
	if math.Abs(percent[0][0]-100.0/13) > 1e-9 || math.Abs(percent[0][2]-1200.0/13) > 1e-9 ||
		percent[1][2] != 0 {
		t.Errorf("of 13 tests, one is right and 12 fail; got %v", percent)
	}
}
