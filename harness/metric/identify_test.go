package metric

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	_ "earmark/harness/internal/base/testenv"
	"earmark/harness/score"
)

// expand gives each leave-one-user-out fold a table of its own.
func expand(set *score.Set) *score.Set {
	out, shared := &score.Set{Users: set.Users, Takes: set.Takes}, &set.Tables[0]
	for _, gone := range shared.LeftOut {
		table := score.Table{LeftOut: []int{gone}, Models: slices.Delete(slices.Clone(shared.Models), gone, gone+1)}
		for i, test := range shared.Tests {
			if test.Claims == score.Everyone || test.User == gone {
				table.Tests = append(table.Tests, test)
				table.Scores = append(table.Scores, slices.Delete(slices.Clone(shared.Row(i)), gone, gone+1)...)
			}
		}
		out.Tables = append(out.Tables, table)
	}
	return out
}

// byDefinition works through every test of every expanded fold.
type byDefinition struct {
	tests, right, inTwo float64
	rightAt             map[float64]float64 // by score
	strangers           []float64
	confusion           [][]float64
}

func workThrough(set *score.Set) byDefinition {
	n := len(set.Users)
	d := byDefinition{rightAt: map[float64]float64{}, confusion: slices.Collect(slices.Chunk(make([]float64, n*n), n))}
	for _, table := range set.Tables {
		for i, test := range table.Tests {
			user, row := test.User, table.Row(i)
			best := slices.Max(row)
			if user == table.LeftOut[0] {
				if best != failed {
					d.strangers = append(d.strangers, best)
				}
				continue
			}
			d.tests++
			ranked := slices.Sorted(slices.Values(row))
			slices.Reverse(ranked)
			for m, value := range row {
				tie := float64(floats.Count(func(v float64) bool { return v == value }, row))
				winner := table.Models[m].User
				if value == best && value != failed {
					d.confusion[user][winner] += 1 / tie
				}
				if winner == user && value != failed {
					d.right += float64(bit(value == best)) / tie
					d.rightAt[value] += float64(bit(value == best)) / tie
					two := ranked[:min(2, len(row))]
					d.inTwo += float64(floats.Count(func(v float64) bool { return v == value }, two)) / tie
				}
			}
		}
	}
	return d
}

func (d byDefinition) rates(threshold float64) (far, frr float64) {
	frr = 1
	for value, weight := range d.rightAt {
		frr -= float64(bit(value >= threshold)) * weight / d.tests
	}
	accepted := floats.Count(func(v float64) bool { return v >= threshold }, d.strangers)
	return float64(accepted) / float64(len(d.strangers)), frr
}

func (d byDefinition) eer() float64 {
	lastFAR, lastFRR := 0.0, 1.0
	for threshold := 3.0; threshold >= -1; threshold -= 0.5 {
		far, frr := d.rates(threshold)
		if far >= frr-1e-12 {
			return lastFAR + (far-lastFAR)*(lastFRR-lastFAR)/(far-lastFAR+lastFRR-frr)
		}
		lastFAR, lastFRR = far, frr
	}
	return math.NaN()
}

func drawFolds(t *rapid.T) *score.Set {
	users := rapid.IntRange(2, 6).Draw(t, "users")
	set := matrix(users, 3, func(int, int) float64 { return 0 })
	table := &set.Tables[0]
	table.Scores = coarseScores(t, len(table.Scores))
	table.LeftOut = rapid.SliceOfNDistinct(rapid.IntRange(0, users-1), 1, users, rapid.ID).Draw(t, "left out")
	for user := range users { // each user's first take trained their model
		table.Tests[3*user].Claims, table.Row(3 * user)[user] = score.Others, math.NaN()
	}
	return set
}

func TestSharedFoldsEqualTheirExpansion(t *testing.T) {
	options := Defaults()
	options.Ranks = []int{2}
	rapid.Check(t, func(t *rapid.T) {
		shared := drawFolds(t)
		want, gallery := workThrough(expand(shared)), float64(len(shared.Users)-1)
		if len(want.strangers) == 0 {
			return
		}
		figures := map[string]float64{Accuracy: want.right / want.tests, OpenSetEER: want.eer()}
		if gallery > 2 {
			figures["rank_2"] = want.inTwo / want.tests
		}
		for _, name := range []string{Accuracy, OpenSetEER, Rank + "2", MacroF1} {
			a, _ := Analyse(shared).Estimate(name, options)
			b, _ := Analyse(expand(shared)).Estimate(name, options)
			if math.Abs(a.Low-b.Low)+math.Abs(a.High-b.High) > 1e-6 {
				t.Errorf("shared folds give %+v, and their expansion %+v", a, b)
			}
		}
		for _, set := range []*score.Set{shared, expand(shared)} {
			s, a := Summarise(set, options), Analyse(set)
			if expect(t, s, figures); !near(s.Enrolled, gallery) || !near(s.Chance, 1/gallery) {
				t.Errorf("%v enrolled, chance %v", s.Enrolled, s.Chance)
			}
			for _, p := range a.OpenSetROC().Points(0) {
				if far, frr := want.rates(p.Threshold); !near(p.FAR, far) || !near(p.FRR, frr) {
					t.Errorf("got %+v, want %v and %v", p, far, frr)
				}
			}
			got := a.Confusion()
			if !floats.EqualApprox(slices.Concat(got...), slices.Concat(want.confusion...), 1e-9) {
				t.Errorf("confusion is %v, want %v", got, want.confusion)
			}
			cmc := a.CMC()
			if len(cmc) != int(gallery) || !near(cmc[0], figures[Accuracy]) ||
				gallery > 1 && !near(cmc[1], want.inTwo/want.tests) {
				t.Errorf("CMC is %v", cmc)
			}
		}
	})
}

// threeUsers has two takes of each, in sessions 1 and 2.
func threeUsers() *score.Set {
	set := matrix(3, 2, func(int, int) float64 { return 0 })
	set.Tables[0].Scores = []float64{
		9, 1, 2, // right
		5, 5, 1, // half right
		failed, failed, failed, // wrong, and no tie
		3, 8, 0, // right
		6, 1, 4, // taken for u0
		0, 1, 7, // right
	}
	return set
}

func TestTiesAreSharedAndFailuresAreWrong(t *testing.T) {
	expect(t, Summarise(threeUsers(), Defaults()), map[string]float64{Accuracy: 3.5 / 6})
}

func TestWinnerOnlyScoresGiveOnlyIdentification(t *testing.T) {
	set := threeUsers()
	set.WinnerOnly, set.Tables[0].Scores[1], set.Tables[0].Scores[14] = true, math.NaN(), math.NaN()
	s := Summarise(set, Defaults())
	expect(t, s, map[string]float64{Accuracy: 3.5 / 6})
	if len(s.Estimates) != 2 || len(s.Warnings) > 0 || Analyse(set).ROC() != nil {
		t.Errorf("got %+v", s)
	}
}

func TestOpenSetRateAboveAccuracyIsNotReached(t *testing.T) {
	e, _ := Summarise(leaveEachOut(threeUsers()), Defaults()).Find("far_at_tar_97")
	if e.Note != NotReached || !math.IsNaN(e.Value+e.Low) {
		t.Errorf("got %+v", e)
	}
}

func TestBreakdowns(t *testing.T) {
	a := Analyse(threeUsers())
	if got, want := a.Confused(5), []Pair{{"u2", "u0", 1, 2}, {"u0", "u1", 0.5, 2}}; !slices.Equal(got, want) {
		t.Errorf("pairs are %v", got)
	}
	// A threshold of 4 accepts 2 of 10 impostors and rejects 1 of 6 genuine trials.
	got, want := a.ByUser()[0], (Errors{"u0", Share{0.5, 2}, Share{0, 2}, Share{1, 4}, Share{1, 3}, Share{}, 1.0 / 3})
	if got != want {
		t.Errorf("the first user has %+v", got)
	}
	sessions := a.BySession()
	if len(sessions) != 2 || sessions[0].Misidentified != (Share{2, 3}) || sessions[0].Rejected != (Share{1, 3}) ||
		sessions[1].Accepted != (Share{1, 6}) {
		t.Errorf("the sessions have %+v", sessions)
	}
}

func TestMacroF1(t *testing.T) {
	// u0 wins 1.5 of their 2 tests and one of u2's; u1 wins 1 of 2 and half of u0's; u2 wins 1 of 2.
	want := (3/4.5 + 2/3.5 + 2/3.0) / 3
	expect(t, Summarise(threeUsers(), Defaults()), map[string]float64{MacroF1: want})
}

func TestErrorsByLabel(t *testing.T) {
	set := threeUsers()
	for i, posture := range []string{"sitting", "walking", "walking", "sitting", "walking", "sitting"} {
		set.Takes[i].Labels = map[string]string{"posture": posture}
	}
	set.Tables[0].Tests[5].Takes = []int{5, 4}
	want := []Errors{
		{Name: "sitting", Misidentified: Share{0, 2}, Rejected: Share{0, 2}, Accepted: Share{0, 4}},
		{Name: "walking", Misidentified: Share{2.5, 3}, Rejected: Share{1, 3}, Accepted: Share{2, 4}},
		{Name: score.Mixed, Misidentified: Share{0, 1}, Rejected: Share{0, 1}, Accepted: Share{0, 2}},
	}
	got := Analyse(set).ByLabel("posture")
	for i := range got {
		got[i].EER = 0
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
