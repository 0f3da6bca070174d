package metric

import (
	"math"
	"slices"
	"sync"

	"earmark/harness/score"
)

// Scores are those of one-to-one trials whose users are unknown. NaN and -Inf are trials that failed:
// genuine ones count as rejected, and the others are left out.
type Scores struct {
	Genuine, Impostor []float64
	Attacks           map[string][]float64 // by kind
}

// Sort puts each kind in ascending order, with -Inf for NaN. It spares [AnalyseScores] a copy.
func (s Scores) Sort() {
	sortWithFailures(s.Genuine)
	sortWithFailures(s.Impostor)
	for _, scores := range s.Attacks {
		sortWithFailures(scores)
	}
}

func sortWithFailures(scores []float64) {
	for i, value := range scores {
		if math.IsNaN(value) {
			scores[i] = math.Inf(-1)
		}
	}
	sortScores(scores)
}

// AnalyseScores is [Analyse] for plain slices. Its intervals assume independent trials.
func AnalyseScores(scores Scores) *Analysis {
	a := Analyse(&score.Set{})
	a.verification = sync.OnceValue(func() *curve {
		attacks := map[string]sortedTrials{}
		for kind, values := range scores.Attacks {
			attacks[kind] = independent(withoutFailures(ascending(values)))
		}
		genuine, impostor := ascending(scores.Genuine), withoutFailures(ascending(scores.Impostor))
		return newCurve(independent(genuine), independent(impostor), attacks)
	})
	return a
}

// ascending returns the scores themselves if they are in order, and else a sorted copy.
func ascending(scores []float64) []float64 {
	if !slices.IsSorted(scores) || slices.ContainsFunc(scores, math.IsNaN) {
		scores = slices.Clone(scores)
		sortWithFailures(scores)
	}
	return scores
}

func withoutFailures(ascending []float64) []float64 {
	failures, _ := slices.BinarySearch(ascending, lowest)
	return ascending[failures:]
}

// independent describes trials without users, each of which is its own cluster.
func independent(ascending []float64) sortedTrials {
	n := len(ascending)
	return sortedTrials{denominator: denominator{tally{total: float64(n)}, n, n}, ranking: ranking{scores: ascending}}
}

// EEROf returns the equal error rate: where the straight lines between the points of the ROC cross FAR = FRR.
// It is NaN if either slice is empty.
func EEROf(genuine, impostor []float64) float64 {
	if roc := ROCOf(genuine, impostor); roc != nil {
		return roc.curve.cross().rate()
	}
	return math.NaN()
}

// ROCOf returns the curve of two kinds of score, or nil if either slice is empty.
func ROCOf(genuine, impostor []float64) *ROC {
	return AnalyseScores(Scores{Genuine: genuine, Impostor: impostor}).ROC()
}
