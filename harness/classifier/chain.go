package classifier

import (
	"context"

	"earmark/harness/feature"
	"earmark/harness/setting"
)

// Chain is a [Fitter] whose training passes through that of its smaller relatives, as mixtures
// double in size. It only saves time: each member gets the scores that it would get alone.
type Chain interface {
	// ChainKey is equal for the classifiers that one FitChain serves.
	ChainKey() string
	// FitChain returns, for each member, the scorer that its Fit would.
	FitChain(ctx context.Context, members []Fitter, enrolled, others []User) ([]Scorer, error)
}

// ChainKey is equal for the classifiers that one [FitAll] serves.
func (s Settings) ChainKey() string {
	if chain, ok := s.Type.Value.(Chain); ok {
		return s.Type.Name + " " + chain.ChainKey()
	}
	return setting.Key(s)
}

// FitAll fits different classifiers that have one [Settings.ChainKey].
func FitAll(ctx context.Context, members []Fitter, enrolled, others []User) ([]Scorer, error) {
	if chain, ok := members[0].(Chain); ok {
		return chain.FitChain(ctx, members, enrolled, others)
	}
	scorer, err := members[0].Fit(ctx, enrolled, others)
	return []Scorer{scorer}, err
}

// jointScorer is a scorer that can share work with the others of its chain.
type jointScorer interface {
	scoreAll(scorers []Scorer, test feature.Matrix, rows [][]float64)
}

// ScoreAll scores a test with scorers from one [FitAll], each into its own row.
func ScoreAll(scorers []Scorer, test feature.Matrix, wanted []bool, rows [][]float64) {
	if joint, ok := scorers[0].(jointScorer); ok {
		joint.scoreAll(scorers, test, rows)
		return
	}
	for i, scorer := range scorers {
		scorer.Score(test, wanted, rows[i])
	}
}
