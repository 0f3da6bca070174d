package metric

import (
	"math"
	"sync"

	"earmark/harness/score"
)

// Scores are those of one-to-one trials whose users are unknown. NaN and -Inf are trials that failed:
// genuine ones count as rejected, and the others are left out.
type Scores struct {
	Genuine, Impostor []float64
	Attacks           map[string][]float64 // by kind
}

// AnalyseScores is [Analyse] for plain slices. Its intervals assume independent trials.
func AnalyseScores(scores Scores) *Analysis {
	a := Analyse(&score.Set{})
	a.verification = sync.OnceValue(func() *curve {
		l := trialLists{attacks: map[string]*trialList{}}
		l.genuine = *withoutUsers(scores.Genuine, score.Genuine)
		l.impostor = *withoutUsers(scores.Impostor, score.Impostor)
		for kind, values := range scores.Attacks {
			l.attacks[kind] = withoutUsers(values, score.Attack)
		}
		return l.curve()
	})
	return a
}

func withoutUsers(scores []float64, kind score.Kind) *trialList {
	trials := make([]score.Trial, 0, len(scores))
	for _, value := range scores {
		if math.IsNaN(value) {
			value = math.Inf(-1)
		}
		cell := score.Cell{Trial: score.Trial{Score: value}, Kind: kind}
		if cell.Counts() {
			trials = append(trials, cell.Trial)
		}
	}
	return &trialList{trials: trials}
}

// EEROf returns the equal error rate: where the straight lines between the points of the ROC cross FAR = FRR.
// It is NaN if either slice is empty.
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
