package metric

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/score"
)

func TestIndependentTrialsGetClopperAndPearson(t *testing.T) {
	// From scipy.stats.binomtest(errors, trials).proportion_ci(method="exact").
	for _, c := range []struct {
		errors, trials int
		low, high      float64
	}{
		{0, 10, 0, 0.3084971078},
		{1, 10, 0.002528578544, 0.445016117},
		{3, 100, 0.006229971538, 0.08517605297},
		{50, 100, 0.3983211295, 0.6016788705},
		{100, 100, 0.9637833074, 1},
		{7, 10000000, 2.8143635e-07, 1.442267001e-06},
		{4000000, 10000000, 0.3996963427, 0.4003037152},
	} {
		s := denominator{tally{total: float64(c.trials)}, c.trials, c.trials}
		e := s.rate(tally{total: float64(c.errors)}).estimate("")
		tolerance := (c.high - c.low) * 1e-5
		if math.Abs(e.Low-c.low) > tolerance || math.Abs(e.High-c.high) > tolerance {
			t.Errorf("%d of %d: got %v to %v", c.errors, c.trials, e.Low, e.High)
		}
	}
}

func perfect(users, takes int) *score.Set {
	return matrix(users, takes, func(user, model int) float64 { return float64(bit(user == model)) })
}

func TestZeroErrorsGiveABoundThatUsersSet(t *testing.T) {
	bound := func(users, takes int) float64 {
		s := Summarise(leaveEachOut(perfect(users, takes)), Defaults())
		expect(t, s, map[string]float64{Accuracy: 1, EER: 0, OpenSetEER: 0, MinDCF: 0})
		e, _ := s.Find(Accuracy)
		return 1 - e.Low
	}
	bounds := []float64{bound(50, 10), bound(10, 10), bound(6, 10), bound(3, 10), bound(2, 10), 0.5}
	if !slices.IsSorted(bounds) {
		t.Errorf("more users should give lower bounds: %v", bounds)
	}
	if few, many := bound(10, 10), bound(10, 1000); many < few/2 {
		t.Errorf("more takes of the same users took the bound from %v to %v", few, many)
	}
}

func TestErrorsOfOneUserWidenTheInterval(t *testing.T) {
	width := func(wrong func(test int) bool) float64 {
		set := perfect(20, 20)
		for i := range set.Tables[0].Tests {
			if wrong(i) {
				set.Tables[0].Row(i)[i/20] = -1
			}
		}
		e, _ := Summarise(set, Defaults()).Find(Accuracy)
		return e.High - e.Low
	}
	spread, together := width(func(i int) bool { return i%20 == 0 }), width(func(i int) bool { return i < 20 })
	if together < 2*spread {
		t.Errorf("20 errors: %v wide if spread, %v if one user's", spread, together)
	}
}

func TestUserCountsAsRivalToo(t *testing.T) {
	// Every error is a test taken for u0, so a study without that user would have none.
	set := perfect(20, 20)
	for i := 20; i < 400; i += 4 {
		set.Tables[0].Row(i)[0] = 2
	}
	if e, _ := Summarise(set, Defaults()).Find(Accuracy); e.High < 0.97 {
		t.Errorf("got %+v", e)
	}
}

func TestTooFewTrialsAreMarked(t *testing.T) {
	s := plain(normalScores(200, 2), normalScores(400, 0)).Summary(Defaults())
	for name, note := range map[string]string{"frr_at_far_1": "", "frr_at_far_0_1": TooFewTrials, "far_at_tar_97": ""} {
		if e, _ := s.Find(name); e.Note != note {
			t.Errorf("got %+v", e)
		}
	}
	if len(s.Warnings) != 1 {
		t.Errorf("scores without users have the warnings %q", s.Warnings)
	}
}

func TestHeldOutThresholdDoesNotSeeItsUsers(t *testing.T) {
	// Only u0 and u1 resemble each other. Their own threshold, set without them, lets both in.
	set := matrix(4, 1, func(user, model int) float64 { return float64(2*bit(user == model) + bit(user+model == 1)) })
	expect(t, Summarise(set, Defaults()), map[string]float64{HeldOutFAR: 2.0 / 12, HeldOutFRR: 0, "frr_at_far_1": 0})
	if _, ok := Summarise(perfect(3, 2), Defaults()).Find(HeldOutFAR); ok {
		t.Error("three users leave no pair to set a threshold")
	}
}

func TestThresholdFor(t *testing.T) {
	got, err := ThresholdsAtLeast(threeUsers(), nil, 0.2, lowest, lowest)
	if err != nil {
		t.Fatal(err)
	}
	// Claims: 2 of the 10 impostors that did not fail may pass, so 6 and 5 do and 3 does not. Strangers score
	// 2, 5, 3, 6 and 1, and only one may pass.
	claim, open := got.Claim, got.Identify
	if claim.Score != 3.5 || !near(claim.FAR.Value, 0.2) || !near(claim.FRR.Value, 1.0/6) || claim.Supported {
		t.Errorf("for claims: %+v", claim)
	}
	if open.Score != 5.5 || !near(open.FAR.Value, 0.2) || !near(open.FRR.Value, 0.5) || open.Supported {
		t.Errorf("for identification: %+v", open)
	}
	// Strangers who score 10 more move both thresholds by 10. Those who score less loosen nothing.
	for shift, want := range map[float64][2]float64{10: {14, 15.5}, -10: {3.5, 5.5}} {
		strangers := threeUsers()
		for i := range strangers.Tables[0].Scores {
			strangers.Tables[0].Scores[i] += shift
		}
		got, _ = ThresholdsAtLeast(threeUsers(), strangers, 0.2, lowest, lowest)
		if [2]float64{got.Claim.Score, got.Identify.Score} != want || (got.Claim.FAR.Value == 0) != (shift < 0) {
			t.Errorf("strangers who score %v more: %+v", shift, got)
		}
	}
	got, _ = ThresholdsAtLeast(perfect(30, 10), nil, 0.01, lowest, lowest)
	if !got.Claim.Supported || got.Identify.Supported || got.Claim.Score != 0.5 {
		t.Errorf("30 users support 1 %% for claims alone: %+v", got)
	}
	if _, err := ThresholdsAtLeast(perfect(1, 5), nil, 0.01, lowest, lowest); err == nil {
		t.Error("one user gave a threshold")
	}
}

func TestCompareMatchesUsersByName(t *testing.T) {
	r := parallel.Random(1)
	set := population{2, 0.6, 0.2, 0.3}.recruit(r, 12).test(r, 10)
	mirrored := &score.Set{Users: slices.Clone(set.Users), Takes: slices.Clone(set.Takes),
		Tables: slices.Clone(set.Tables)}
	slices.Reverse(mirrored.Users)
	mirrored.Tables[0].Models = slices.Clone(set.Tables[0].Models)
	for i := range mirrored.Takes {
		mirrored.Takes[i].User = 11 - set.Takes[i].User
	}
	mirrored.Tables[0].Tests = slices.Clone(set.Tables[0].Tests)
	for i, test := range set.Tables[0].Tests {
		mirrored.Tables[0].Tests[i].User = 11 - test.User
	}
	for i := range mirrored.Users {
		mirrored.Tables[0].Models[i].User = 11 - i
	}
	d, err := Compare(mirrored, set, EER, Defaults())
	if err != nil || d.Value != 0 || d.P != 1 || d.High <= 0 || d.High > 0.02 {
		t.Errorf("got %+v, %v", d, err)
	}
	if d, err = Compare(perfect(12, 10), set, Accuracy, Defaults()); err != nil || d.Low <= 0 || d.P > 0.05 {
		t.Errorf("got %+v, %v", d, err)
	}
	if _, err = Compare(set, set, OpenSetEER, Defaults()); err == nil {
		t.Error("compared by a metric that neither has")
	}
}

func TestHolm(t *testing.T) {
	// By hand: 0.005 x 4, 0.01 x 3, 0.03 x 2, and 0.04 raised to the one before.
	got := Holm([]float64{0.01, 0.04, math.NaN(), 0.03, 0.005})
	if !floats.EqualFunc(got, []float64{0.03, 0.06, math.NaN(), 0.06, 0.02}, near) {
		t.Errorf("got %v", got)
	}
}

func TestNames(t *testing.T) {
	o := Defaults()
	o.FAR, o.Headline = []float64{0.07, 0.001, 0.001}, "frr_at_far_0_1"
	want := []string{
		"accuracy", "open_set_eer", "eer", "mean_user_eer", "far_at_tar_97", "frr_at_far_7", "frr_at_far_0_1",
		"auc", "min_dcf", "cllr", "min_cllr", "rank_5", "held_out_far", "held_out_frr",
		"balanced_accuracy", "precision", "recall", "f1", "macro_f1",
	}
	if got := Names(o); !slices.Equal(got, want) || o.Check() != nil {
		t.Errorf("got %v, %v", got, o.Check())
	}
	first := Summarise(threeUsers(), o).Estimates[0].Name
	if first != o.Headline || Title(first) != "FRR at FAR 0.1 %" {
		t.Errorf("the headline is %s, %q", first, Title(first))
	}
	if o.Headline = "err"; o.Check() == nil {
		t.Error("an unknown headline passed")
	}
}
