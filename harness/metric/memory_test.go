package metric

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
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
	for shift := range longestStretch(set.Tables) + 1 {
		l := newLayout(set, shift)
		for n, table := range set.Tables {
			for i, test := range table.Tests {
				for m, model := range table.Models {
					place, fetched := l.tops[n][m]+uint32(i), []float64{0}
					l.scores([]uint32{place}, fetched)
					if l.pair(place) != (pair{int32(test.User), int32(model.User)}) || fetched[0] != table.Row(i)[m] {
						t.Fatalf("shift %d: table %d, test %d, model %d is another trial", shift, n, i, m)
					}
				}
			}
		}
	}
}

func TestPlacesFitIntoFourBytes(t *testing.T) {
	// Each column needs 2^17 places in one stretch, and 3 * 2^15 in stretches of 2^15.
	table := score.Table{Tests: make([]score.Test, 1<<16+1), Models: make([]score.Model, 1<<15)}
	if shift := longestStretch([]score.Table{table}); shift != 15 {
		t.Errorf("the shift is %d", shift)
	}
}

func TestPilesAreSortedOnlyWhereNeeded(t *testing.T) {
	const users, takes = 60, 50
	for name, grain := range map[string]float64{"distinct": 1e9, "tied": 4, "equal": 0} {
		r := parallel.Random(1)
		set := matrix(users, takes, func(user, model int) float64 {
			return math.Round(grain * (r.NormFloat64() + float64(bit(user == model))))
		})
		c := Analyse(set).verification()
		err := parallel.For(parallel.WithWorkers(t.Context(), 4), 4, func(i int) error {
			threshold, want := grain*(float64(i)/2-1), newTally(users)
			for cell := range set.Cells() {
				if cell.Kind == score.Impostor && cell.Score >= threshold {
					want.add(pair{cell.User, cell.Model}, 1)
				}
			}
			if got, _ := c.errors(threshold); got.total != want.total || !slices.Equal(got.byUser, want.byUser) {
				return fmt.Errorf("%s scores: the false accepts at %v are miscounted", name, threshold)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
		if c.eer(); name == "distinct" && c.impostor.unsorted.Load() < piles/2 {
			t.Errorf("an EER leaves only %d piles unsorted", c.impostor.unsorted.Load())
		}
		if !slices.IsSorted(slice.Map(c.impostor.inOrder(0, c.impostor.len()), c.impostor.layout.score)) {
			t.Errorf("%s scores are out of order", name)
		}
	}
}
