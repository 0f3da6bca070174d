package pipeline

import (
	"math"
	"slices"
	"testing"
)

func TestATieIsNotAccepted(t *testing.T) {
	d := Decision{User: Unknown}
	d.settle([]string{"a", "b", "c", "d"}, []float64{math.NaN(), 1, 2, 2})
	if d.Accepted || d.User != Unknown || *d.Score != 2 {
		t.Errorf("got %+v", d)
	}
}

func TestPooledTakesScoreTheMeanOfThoseThatDidNotFail(t *testing.T) {
	failed, got := math.Inf(-1), make([]float64, 3)
	meanScores(got, [][]float64{{1, failed, failed}, {4, 5, failed}})
	if !slices.Equal(got, []float64{2.5, 5, failed}) {
		t.Errorf("got %v", got)
	}
}
