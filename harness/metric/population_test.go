package metric

import (
	"math"
	"testing"

	"earmark/harness/internal/base/parallel"
)

func TestWinsAmongRivalsOfTheSameDistribution(t *testing.T) {
	for _, users := range []float64{2, 10, 1000} { // each of them is as likely to win
		if got := winsAmong(users, 0, 1); math.Abs(got*users-1) > 1e-4 {
			t.Errorf("among %g: %g", users, got)
		}
	}
}

// The truths are integrals of Phi(a + bZ)^999 by SciPy's quad.
func TestAccuracyAmongMoreUsersFollowsTheSpreadOfTheScores(t *testing.T) {
	r := parallel.Random(1, "populations")
	for _, c := range []struct{ a, b, truth float64 }{{2.5, 0.7, 0.1716}, {3, 2, 0.4530}} {
		set := matrix(40, 100, func(user, model int) float64 {
			if user == model {
				return c.a + c.b*r.NormFloat64()
			}
			return r.NormFloat64()
		})
		got, _ := Analyse(set).Estimate("accuracy_at_1000", Options{Populations: []int{1000}})
		if math.Abs(got.Value-c.truth) > 0.04 || got.Low > c.truth || got.High < c.truth || got.Note != Predicted {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestFailedTestsAreWrongAmongAnyNumber(t *testing.T) {
	set := matrix(4, 1, func(user, model int) float64 {
		if user == 0 {
			return math.Inf(-1)
		}
		return float64(bit(user == model))
	})
	for _, e := range Summarise(set, Options{Populations: []int{2, 1000}}).Estimates {
		if e.Note == Predicted && (e.Value != 0.75 || !(e.Low < 0.75 && e.High > 0.75)) {
			t.Errorf("got %+v, want 3 of 4", e)
		}
	}
}

func TestAPilotPredictsItsOwnWidth(t *testing.T) {
	r := parallel.Random(1, "pilot")
	set := leaveEachOut(population{1.5, 0.3, 0.1, 0.1}.recruit(r, 12).test(r, 20))
	for _, e := range Summarise(set, Defaults()).Estimates {
		pilot := NewPilot(set, e.Name, Defaults())
		if pilot.Check() != nil {
			continue
		}
		own, larger := pilot.Width(12).Value, pilot.Width(MostUsers).Value
		if math.Abs(own-(e.High-e.Low)) > 1e-3 || !(larger < own/4) {
			t.Errorf("%s: %g for itself and %g for many, but the interval is %+v", e.Name, own, larger, e)
		}
	}
}
