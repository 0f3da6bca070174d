package metric

import (
	"math"
	"testing"
)

// Four users leave 3 degrees of freedom, for which a table of Student's t has 3.182 in place of 1.960.
func TestFewUsersWidenAnIntervalAsStudentsTDoes(t *testing.T) {
	mean := measurement{deletions: []float64{2.0 / 3, 1.0 / 3, 0, -1}, users: 4} // of 1, 2, 3 and 6
	if got, want := math.Sqrt(mean.variance()), math.Sqrt(14.0/12)*3.182/1.960; math.Abs(got-want) > 1e-3 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// DeLong's shares of pairs in the wrong order are 1/2, 1/6 and 0 for either kind. Their mean is 2/9, and their
// variance 7/162, so each kind adds 7/486.
func TestATieCountsAHalfInTheVarianceOfTheAUC(t *testing.T) {
	auc := plain([]float64{1, 2, 3}, []float64{0, 1, 2}).verification().auc()
	if !near(auc.value, 7.0/9) || !near(auc.variance(), 7.0/243) {
		t.Errorf("got %v with a variance of %v, want 7/9 and 7/243", auc.value, auc.variance())
	}
}

// The threshold 1 has a FAR of 3/4 and no false reject. The threshold 3 has an FRR of 1/4 and no false accept.
func TestTheLeastCostFollowsBothCosts(t *testing.T) {
	a := plain([]float64{1, 3, 4, 5}, []float64{0, 2, 2, 2})
	for _, c := range []struct{ reject, accept, want float64 }{{1, 1, 0.25}, {2, 1, 0.5}, {8, 1, 0.75}, {8, 4, 0.5}} {
		got, _ := a.Estimate(MinDCF, Options{Prior: 0.5, FalseRejectCost: c.reject, FalseAcceptCost: c.accept})
		if !near(got.Value, c.want) {
			t.Errorf("%+v: got %v", c, got.Value)
		}
	}
}
