package metric

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/score"
)

var failed = math.Inf(-1)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }

type tester interface {
	Helper()
	Errorf(format string, args ...any)
}

// expect checks a summary's values, and that every interval holds its value.
func expect(t tester, summary Summary, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if e, ok := summary.Find(name); !ok || !near(e.Value, value) {
			t.Errorf("%s is %v (present: %v), want %v", name, e.Value, ok, value)
		}
	}
	for _, e := range summary.Estimates {
		most := 1.0
		if e.Name == Cllr {
			most = math.Inf(1)
		}
		inOrder := slices.IsSorted([]float64{0, e.Low, e.Value, e.High, most}) && e.Low < e.High
		if e.Note != NotReached && !inOrder {
			t.Errorf("%+v is no interval", e)
		}
	}
}

func TestMatchesScikitLearn(t *testing.T) {
	for _, name := range []string{"continuous", "ties", "separated"} {
		var want struct {
			Genuine, Impostor, FPR, TPR, Thresholds []float64
			AUC                                     float64
			EER                                     float64 `json:"eer_interpolated"`
		}
		text, err := os.ReadFile("../testdata/reference/scores/" + name + ".json")
		if err = cmp.Or(err, json.Unmarshal(text, &want)); err != nil {
			t.Fatal(err)
		}
		want.Thresholds[0] = math.Inf(1)
		points := ROCOf(want.Genuine, want.Impostor).Points(0)
		if len(points) != len(want.FPR) {
			t.Fatalf("%s: %d points, want %d", name, len(points), len(want.FPR))
		}
		figures := map[string]float64{EER: want.EER, AUC: want.AUC, MinDCF: 1, "far_at_tar_97": 1}
		for i, p := range points {
			far, tar := want.FPR[i], want.TPR[i]
			if p.Threshold != want.Thresholds[i] || !near(p.FAR, far) || !near(1-p.FRR, tar) {
				t.Errorf("%s: point %d is %+v", name, i, p)
			}
			figures[MinDCF] = min(figures[MinDCF], 99*far+1-tar)
			if far <= 0.1 {
				figures["frr_at_far_10"] = 1 - tar
			}
			if tar >= 0.97 {
				figures["far_at_tar_97"] = min(figures["far_at_tar_97"], far)
			}
		}
		expect(t, plain(want.Genuine, want.Impostor).Summary(Defaults()), figures)
	}
}

func TestEERWorkedByHand(t *testing.T) {
	for _, c := range []struct {
		genuine, impostor []float64
		eer               float64
	}{
		{[]float64{3, 5, 6, 7}, []float64{1, 2, 4}, 0.25},
		{[]float64{1, 1, 1, 1}, []float64{1, 1, 1, 1}, 0.5},
		{[]float64{2, 2, 3, 3}, []float64{1, 1, 2, 2}, 0.25},
		{[]float64{1, 2, 2, 2}, []float64{1, 1, 2, 2}, 0.4},
		{[]float64{1}, []float64{0, 2, 3, 4}, 0.75},
		{[]float64{3, 4}, []float64{1, 2}, 0},
		{[]float64{0.1, 0.2}, []float64{0.8, 0.9}, 1},
		{[]float64{failed, 5, 6, 7}, []float64{failed, 1, 2, 3}, 0.25},
		{[]float64{failed, failed, failed, 7}, []float64{failed, failed, 2, 3}, 0.75},
		{[]float64{failed}, []float64{1}, 1},
		{[]float64{3, 5, 6, 7}, []float64{1, 2, 4, failed, math.NaN()}, 0.25},
	} {
		expect(t, plain(c.genuine, c.impostor).Summary(Defaults()), map[string]float64{EER: c.eer})
		if eer := EEROf(c.genuine, c.impostor); !near(eer, c.eer) {
			t.Errorf("%v: EEROf gives %v", c, eer)
		}
	}
}

func TestOneKindOfTrialGivesNoEER(t *testing.T) {
	for _, a := range []*Analysis{plain([]float64{1}, nil), plain(nil, []float64{1}), Analyse(&score.Set{})} {
		s := a.Summary(Defaults())
		if len(s.Estimates) > 0 || !strings.Contains(s.Warnings[0], "both genuine and impostor") {
			t.Errorf("got %+v", s)
		}
	}
}

// coarseScores draws few distinct values, so that ties and failures are common.
func coarseScores(t *rapid.T, n int) []float64 {
	return rapid.SliceOfN(rapid.SampledFrom([]float64{failed, -1, 0, 0.5, 1, 2, 3}), n, n).Draw(t, "scores")
}

func TestAUCCountsPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		genuine := coarseScores(t, rapid.IntRange(1, 9).Draw(t, "g"))
		impostor := coarseScores(t, rapid.IntRange(1, 9).Draw(t, "i"))
		impostor = append(impostor, 0)
		acquired := slices.DeleteFunc(slices.Clone(impostor), func(v float64) bool { return v == failed })
		won := 0.0
		for _, g := range genuine {
			for _, i := range acquired {
				if g != failed {
					won += float64(cmp.Compare(g, i)+1) / 2
				}
			}
		}
		want := won / float64(len(genuine)*len(acquired))
		expect(t, plain(genuine, impostor).Summary(Defaults()), map[string]float64{AUC: want})
	})
}

func TestSortOnAnySpread(t *testing.T) {
	r := parallel.Random(1)
	for name, draw := range map[string]func() float64{
		"normal":     r.NormFloat64,
		"whole":      func() float64 { return math.Round(3 * r.NormFloat64()) },
		"extreme":    func() float64 { return math.Ldexp(r.Float64()-0.5, r.IntN(2100)-1075) },
		"equal":      func() float64 { return 1 },
		"all failed": func() float64 { return math.Inf(-1) },
		"failures":   func() float64 { return math.Log(max(r.NormFloat64(), 0)) },
	} {
		for _, n := range []int{0, 1, 2, 100, copiedItems, copiedItems + 1} {
			trials := make([]score.Trial, n)
			for i := range trials {
				trials[i] = score.Trial{Score: draw(), User: int32(i)}
			}
			got := slices.Clone(trials)
			sortBy(got, func(trials []score.Trial, into []float64) {
				for i := range into {
					into[i] = trials[i].Score
				}
			})
			inOrder := slices.IsSortedFunc(got, func(a, b score.Trial) int { return cmp.Compare(a.Score, b.Score) })
			slices.SortFunc(got, func(a, b score.Trial) int { return cmp.Compare(a.User, b.User) })
			if !inOrder || !slices.Equal(got, trials) {
				t.Errorf("%d %s scores are out of order", n, name)
			}
		}
	}
}

func normalScores(n int, mean float64) []float64 {
	r, scores := parallel.Random(n), make([]float64, n)
	for i := range scores {
		scores[i] = mean + r.NormFloat64()
	}
	return scores
}

func TestThinningKeepsTheShape(t *testing.T) {
	roc := ROCOf(normalScores(2000, 2), normalScores(20000, 0))
	all, thin := roc.Points(0), roc.Points(PlotStep)
	if len(thin) > 1200 || thin[0] != all[0] || thin[len(thin)-1] != all[len(all)-1] {
		t.Fatalf("%d points, from %+v to %+v", len(thin), thin[0], thin[len(thin)-1])
	}
	// A dropped point lies on an upright or level line between its neighbours, or close to one of them.
	apart := func(a, b float64) bool {
		return math.Abs(distuv.UnitNormal.Quantile(a)-distuv.UnitNormal.Quantile(b)) > PlotStep+1e-9
	}
	next := 1
	for _, p := range all {
		if p.Threshold < thin[next].Threshold {
			next++
		}
		from, to := thin[next], thin[next-1]
		if p != to && from.FAR != to.FAR && from.FRR != to.FRR && (apart(p.FAR, from.FAR) || apart(p.FRR, from.FRR)) {
			t.Fatalf("%+v is far from the line from %+v to %+v", p, from, to)
		}
	}
}

func TestThresholdTableAndHistogram(t *testing.T) {
	roc := ROCOf([]float64{failed, 3, 5, 6, 7}, []float64{1, 2, 2, 4, 0})
	want := []AimedPoint{{"FAR 10 %", OperatingPoint{5, 0, 0.4, 0, 2}}, {"EER", OperatingPoint{3, 0.2, 0.2, 1, 1}}}
	if got := roc.Table(Options{FAR: []float64{0.1}, TAR: []float64{0.97}}); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	h := roc.Histogram(2)
	if !floats.Equal(slices.Concat(h.Edges, h.Genuine, h.Impostor), []float64{0, 3.5, 7, 1, 3, 4, 1}) {
		t.Errorf("got %+v", h)
	}
}

func TestEachPairOfTakeAndModelCountsOnce(t *testing.T) {
	set := matrix(2, 2, func(user, model int) float64 { return float64(bit(user == model)) })
	again := set.Tables[0]
	again.Models = []score.Model{{User: 0, ID: 0}, {User: 1, ID: 7}}
	again.Scores = []float64{-9, 0, -9, 0, 9, 1, 9, 1}
	set.Tables = append(set.Tables, again)
	s := Summarise(set, Defaults())
	if expect(t, s, map[string]float64{EER: 0, Accuracy: 0.5}); s.Genuine != 6 || s.Impostor != 6 {
		t.Errorf("%d genuine and %d impostor trials", s.Genuine, s.Impostor)
	}
}

func TestMeanUserEERWithChosenImpostors(t *testing.T) {
	set := matrix(2, 8, func(int, int) float64 { return math.NaN() })
	table := &set.Tables[0]
	// By themselves, the two models have EERs of 0.25 and 0.4.
	claims := [2][2][]float64{{{3, 5, 6, 7}, {1, 2, 4, 1}}, {{1, 2, 2, 2}, {1, 1, 2, 2}}}
	for i := range table.Tests {
		user, kind := i/8, i%8/4
		model := user ^ kind
		table.Tests[i].Claims = []score.Claims{score.Own, score.Others}[kind]
		table.Row(i)[model] = claims[model][kind][i%4]
	}
	s := Summarise(set, Defaults())
	if expect(t, s, map[string]float64{MeanUserEER: 0.325}); s.Estimates[0].Name != EER {
		t.Errorf("the headline is %s", s.Estimates[0].Name)
	}
}

// By hand: the middle 90 % of both kinds run from 5 to 94, so the bins end 44.5 beyond that.
func TestALongTailDoesNotStretchTheHistogram(t *testing.T) {
	var scores []float64
	for i := range 99 {
		scores = append(scores, float64(i))
	}
	scores = append(scores, 1e6)
	h := AnalyseScores(Scores{Genuine: scores, Impostor: scores}).ROC().Histogram(2)
	if h.Edges[0] != 0 || h.Edges[2] != 138.5 || h.Genuine[0] != 70 || h.Genuine[1] != 30 {
		t.Errorf("got %+v", h)
	}
}
