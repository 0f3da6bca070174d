package metric

import (
	"runtime"
	"testing"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/score"
)

// With a score's own 8 bytes, and room for garbage, a run has to stay under 16 bytes a score.
func TestSummaryAllocatesLessThanTheScores(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs the short tests, allocates more")
	}
	const users, takes, scores = 200, 100, 200 * 200 * 100
	r := parallel.Random(1)
	// Impostors' scores are uniform on 0 to 1, and genuine ones on 0.8 to 1.8.
	set := matrix(users, takes, func(user, model int) float64 { return r.Float64() + 0.8*float64(bit(user == model)) })
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	summary := Summarise(set, Defaults())
	runtime.ReadMemStats(&after)
	if each := float64(after.TotalAlloc-before.TotalAlloc) / scores; each > 8 {
		t.Errorf("the metrics allocate %.1f bytes a score", each)
	}
	for name, want := range map[string]float64{EER: 0.1, MeanUserEER: 0.1, AUC: 0.98, Recall: 0.9, HeldOutFAR: 0.01} {
		if got, _ := summary.Find(name); got.Value < want-0.005 || got.Value > want+0.005 {
			t.Errorf("%s is %v, not %v", name, got.Value, want)
		}
	}
}

func TestSortedScoresAreNotCopied(t *testing.T) {
	scores := Scores{Genuine: normalScores(100, 2), Impostor: normalScores(1000, 0)}
	first := scores.Impostor[0]
	want := EEROf(scores.Genuine, scores.Impostor)
	if scores.Impostor[0] != first {
		t.Error("the caller's scores were sorted")
	}
	scores.Sort()
	c := AnalyseScores(scores).verification()
	if &c.impostor.scores[0] != &scores.Impostor[0] || c.eer().value != want {
		t.Errorf("sorted scores were copied, or give the EER %v for %v", c.eer().value, want)
	}
}

func TestLayoutFindsEveryCell(t *testing.T) {
	r, set := parallel.Random(1), &score.Set{Users: make([]string, 9)}
	for _, tests := range []int{0, 300, 1, 1, 0, 2, 70} {
		table := score.Table{}
		for _, user := range r.Perm(9)[r.IntN(9):] {
			table.Models = append(table.Models, score.Model{User: user})
		}
		for range tests {
			table.Tests = append(table.Tests, score.Test{User: r.IntN(9)})
		}
		table.Scores = normalScores(tests*len(table.Models), 0)
		set.Tables = append(set.Tables, table)
	}
	l := newLayout(set)
	for n, table := range set.Tables {
		for i, test := range table.Tests {
			for m, model := range table.Models {
				one, fetched := ranking{layout: l, places: []uint32{l.tops[n][m] + uint32(i)}}, []float64{0}
				l.scores(one.places, fetched)
				want := table.Row(i)[m]
				if one.pair(0) != (pair{int32(test.User), int32(model.User)}) ||
					one.score(0) != want || fetched[0] != want {
					t.Fatalf("table %d, test %d, model %d is another trial", n, i, m)
				}
			}
		}
	}
}
