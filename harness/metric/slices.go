package metric

import (
	"math"
	"sync"

	"earmark/harness/score"
)

// Scores are those of one-to-one trials whose users are unknown. NaN and -Inf are trials that failed.
type Scores struct {
	Genuine, Impostor []float64
}

// AnalyseScores is [Analyse] for plain slices. Its intervals assume independent trials.
func AnalyseScores(scores Scores) *Analysis {
	a := Analyse(&score.Set{})
	a.verification = sync.OnceValue(func() *curve {
		return trialLists{genuine: withoutUsers(scores.Genuine), impostor: withoutUsers(scores.Impostor)}.curve()
	})
	return a
}

func withoutUsers(scores []float64) []score.Trial {
	trials := make([]score.Trial, len(scores))
	for i, value := range scores {
		if math.IsNaN(value) {
			value = math.Inf(-1)
		}
		trials[i].Score = value
	}
	return trials
}

// EEROf returns the equal error rate: where the straight lines between the points of the ROC cross FAR = FRR.
// It is NaN if either slice is empty, or if failed trials keep the FRR above the FAR.
func EEROf(genuine, impostor []float64) float64 {
	eer := AnalyseScores(Scores{Genuine: genuine, Impostor: impostor}).verification().eer()
	if eer == nil {
		return math.NaN()
	}
	return eer.value
}

// ROCOf returns the curve of two kinds of score, or nil if either slice is empty.
func ROCOf(genuine, impostor []float64) *ROC {
	return AnalyseScores(Scores{Genuine: genuine, Impostor: impostor}).ROC()
}
