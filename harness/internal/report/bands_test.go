package report

import (
	"math"
	"testing"

	"earmark/harness/internal/study"

	"gonum.org/v1/gonum/floats"
)

// By hand: with the level removed, the first band holds 1 and 3 dB for one user and 7 and 9 for
// the other. The means 2 and 8 have a variance of 18, and each user's own is 2.
func TestVarianceRatios(t *testing.T) {
	session := func(user string, tilt, level float64) study.Spectrum {
		return study.Spectrum{User: user, Density: []float64{math.Pow(10, (level+tilt)/10), math.Pow(10, (level-tilt)/10)}}
	}
	silent := study.Spectrum{User: "c", Density: []float64{0, 0}}
	users := byUser([]study.Spectrum{session("a", 1, -40), session("b", 7, -10), session("a", 3, -60), session("b", 9, 0), silent})
	if got := varianceRatios(users, 2); !floats.EqualApprox(got, []float64{9, 9}, 1e-9) {
		t.Errorf("got %v, want 9 in both bands", got)
	}
	if got := varianceRatios(byUser([]study.Spectrum{session("a", 1, 0), session("b", 7, 0)}), 2); !math.IsNaN(got[0]) {
		t.Errorf("got %v from one session each", got)
	}
}
