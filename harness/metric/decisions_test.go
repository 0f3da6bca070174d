package metric

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/score"
)

func TestDecisionsWorkedByHand(t *testing.T) {
	// Genuine trials score 10 and impostors 0, so any threshold for equal errors separates the two.
	// The exceptions are u1's first take, which passes for u0, and u0's first, which u0 refuses.
	set := matrix(6, 4, func(user, model int) float64 { return float64(10 * bit(user == model)) })
	set.Tables[0].Row(4)[0], set.Tables[0].Row(0)[0] = 11, -1
	s := Summarise(set, Defaults())
	expect(t, s, map[string]float64{
		Recall: (5 + 0.75) / 6, Precision: (5 + 0.75) / 6, F1: (5 + 0.75) / 6, BalancedAccuracy: (5 + 0.85) / 6,
	})
	if recall, _ := s.Find(Recall); !near(recall.SD, 0.25/math.Sqrt(6)) {
		t.Errorf("the SD over users is %v", recall.SD)
	}
}

func TestTestedUsersDoNotSetTheirThreshold(t *testing.T) {
	// u0's genuine trials score 3. That would set a threshold without errors, but the others set 5.
	set := matrix(5, 2, func(user, model int) float64 { return float64(bit(user == model) * (10 - 7*bit(user == 0))) })
	expect(t, Summarise(set, Defaults()), map[string]float64{EER: 0, Recall: 0.8, Precision: 0.8,
		BalancedAccuracy: 0.9})
}

func TestHeldOutThresholdsGiveEqualErrors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := parallel.Random(rapid.Int().Draw(t, "seed"))
		set := population{separation: 1}.recruit(r, 6).test(r, 5)
		threshold := Analyse(set).verification().heldOutThresholds(forEqualErrors).of[0b11]
		var others Scores
		for cell := range set.Cells() {
			switch {
			case min(cell.User, cell.Model) < 2:
			case cell.Kind == score.Genuine:
				others.Genuine = append(others.Genuine, cell.Score)
			default:
				others.Impostor = append(others.Impostor, cell.Score)
			}
		}
		worse := func(threshold float64) float64 {
			frr := floats.Count(func(v float64) bool { return v < threshold }, others.Genuine)
			far := floats.Count(func(v float64) bool { return v >= threshold }, others.Impostor)
			return max(float64(frr)/20, float64(far)/60)
		}
		for _, other := range slices.Concat(others.Genuine, others.Impostor) {
			if worse(other) < worse(threshold)-1e-9 {
				t.Fatalf("%v gives error rates up to %v, and %v only %v", threshold, worse(threshold), other,
					worse(other))
			}
		}
	})
}

func TestAttacksAreNeitherGenuineNorImpostors(t *testing.T) {
	set := threeUsers() // the threshold of its EER is 4
	want := Summarise(set, Defaults()).Estimates
	for i, value := range []float64{9, 4, 3.9, 0, failed} {
		addAttack(set, "replay", i%3, value)
	}
	addAttack(set, "mimic", 0, 5)
	s := Summarise(set, Defaults())
	expect(t, s, map[string]float64{"attack_rate_replay": 0.5, "attack_rate_mimic": 1})
	if !slices.EqualFunc(s.Estimates[:len(want)], want, same) {
		t.Errorf("attacks changed %+v to %+v", want, s.Estimates)
	}
	h := Analyse(set).ROC().Histogram(2)
	if len(h.Attacks) != 2 || !slices.Equal(h.Attacks[1].Counts, []float64{3, 1}) {
		t.Errorf("the histogram is %+v", h)
	}
}

func same(a, b Estimate) bool {
	return a.Name == b.Name && near(a.Value, b.Value) && near(a.Low, b.Low) && near(a.High, b.High)
}

func TestRepeatedDrawsAddNoCertainty(t *testing.T) {
	r := parallel.Random(1)
	group := population{3, 0.3, 0.1, 0.2}.recruit(r, 10)
	once := group.test(r, 10)
	group.attack(r, once, 3)
	repeated := &score.Set{Users: once.Users, Takes: once.Takes}
	for draw := range 10 {
		table := once.Tables[0]
		table.Models = slices.Clone(table.Models)
		for m := range table.Models {
			table.Models[m].ID += 10 * draw
		}
		repeated.Tables = append(repeated.Tables, table)
	}
	s := Summarise(repeated, Defaults())
	for _, want := range Summarise(once, Defaults()).Estimates {
		got, _ := s.Find(want.Name)
		if math.Abs((got.High-got.Low)/(want.High-want.Low)-1) > 0.02 || got.Trials != 10*want.Trials {
			t.Errorf("ten equal draws give %+v, and one %+v", got, want)
		}
	}
}

func TestFailedTakesLoosenNoThreshold(t *testing.T) {
	r := parallel.Random(1)
	set := population{separation: 3}.recruit(r, 10).test(r, 20)
	table, kept := &set.Tables[0], score.Table{Models: set.Tables[0].Models}
	for i := 0; i < len(set.Takes); i += 2 {
		kept.Tests, kept.Scores = append(kept.Tests, table.Tests[i]), append(kept.Scores, table.Row(i)...)
		copy(table.Row(i+1), slices.Repeat([]float64{failed}, 10))
	}
	acquired := &score.Set{Users: set.Users, Takes: set.Takes, Tables: []score.Table{kept}}
	filtered := AnalyseWhere(set, func(test *score.Test) bool { return test.Takes[0]%2 == 0 }).Summary(Defaults())
	if want := Summarise(acquired, Defaults()); !reflect.DeepEqual(filtered, want) {
		t.Errorf("a filter gives %+v, and a set of those tests %+v", filtered, want)
	}
	got, _ := ThresholdsAtLeast(set, nil, 0.05, lowest, lowest)
	want, _ := ThresholdsAtLeast(acquired, nil, 0.05, lowest, lowest)
	for _, pair := range [][2]Threshold{{got.Claim, want.Claim}, {got.Identify, want.Identify}} {
		got, want := pair[0], pair[1]
		if got.Score != want.Score || got.FAR != want.FAR || !near(got.FRR.Value, 0.5+want.FRR.Value/2) {
			t.Errorf("with failures %+v, and without %+v", got, want)
		}
	}
	without := func(name string) float64 {
		value, _ := Value(acquired, name, Defaults())
		return value
	}
	expect(t, Summarise(set, Defaults()), map[string]float64{
		HeldOutFAR: without(HeldOutFAR), "frr_at_far_1": 0.5 + without("frr_at_far_1")/2, Recall: without(Recall) / 2,
	})
}

func TestUserCurvesInBatches(t *testing.T) {
	const users, takes = 12, 1 << 13 // more than one batch
	set := matrix(users, takes, func(_, model int) float64 { return float64(model) })
	next := 0
	Analyse(set).verification().eachUserCurve(func(user int, own *curve) {
		for i, trials := range own.both() {
			want := takes * max(i*(users-1), 1)
			if user != next || trials.len() != want || trials.countBelow(float64(user)) != 0 ||
				trials.countBelow(float64(user+1)) != want {
				t.Errorf("user %d has %d trials, or those of others", user, trials.len())
			}
		}
		next++
	})
	if next != users {
		t.Errorf("%d users have a curve", next)
	}
}
