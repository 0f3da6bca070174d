package metric

import (
	"math"
	"testing"
)

// For a mean, the jackknife gives the textbook variance s²/n. That of 1, 2, 3 and 6 is (14/3)/4.
func TestTheJackknifeOfAMeanIsItsUsualVariance(t *testing.T) {
	deletions := []float64{11.0/3 - 3, 10.0/3 - 3, 9.0/3 - 3, 6.0/3 - 3}
	if got := jackknife(deletions, 4); math.Abs(got-14.0/12) > 1e-12 {
		t.Errorf("got %v, want 14/12", got)
	}
}
