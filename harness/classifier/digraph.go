package classifier

import (
	"context"
	"errors"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/learn/digraph"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("digraph", "For the preset keystrokes: a user's times for each key and pair of keys, drawn towards "+
		"the background's where they are rare. The score is a mean log-likelihood ratio.", setting.New[Digraph]())
	RegisterStored("digraph", &digraphScorer{})
}

// Digraph models the rhythm of any text. It has no settings.
type Digraph struct{}

// mostBackgroundKeys settle the effects of all common pairs. More cost time and change little.
const mostBackgroundKeys = 200_000

var errNoKeystrokes = errors.New("digraph needs features: {preset: keystrokes}, without only_times, pool or project")

// Needs implements [Fitter].
func (*Digraph) Needs() Needs { return Needs{Others: BackgroundUsers, Spread: true} }

// Fit implements [Fitter].
func (*Digraph) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	background, keys := slices.Concat(takesOf(others)...), 0
	for _, take := range background {
		keys += take.Frames
	}
	if !feature.AreKeystrokes(background[0]) {
		return nil, errNoKeystrokes
	}
	background = slice.Sample(background, max(len(background)*mostBackgroundKeys/keys, len(others)))
	model, err := digraph.Fit(ctx, slice.Map(background, pairsOf), len(enrolled), func(user int) [][]digraph.Pair {
		return slice.Map(enrolled[user].Takes, pairsOf)
	})
	return &digraphScorer{model}, err
}

// Estimate implements [Estimator].
func (*Digraph) Estimate(s Size) (Cost, error) {
	const usualPairs = 1000
	background := float64(min(s.Others.Frames, mostBackgroundKeys))
	return Cost{
		Train:   20_000 * (float64(s.Enrolled.Frames) + background),
		Score:   float64(10_000 + 100*s.Enrolled.Users),
		Models:  float64(80 * usualPairs * s.Enrolled.Users),
		Fitting: 200 * background,
	}, nil
}

// Describe implements [setting.Describer].
func (*Digraph) Describe() []string {
	return []string{"Each user was a Student-t model of the times of each key and pair of keys, " +
		"shrunk towards those of the background, with a tempo for each take"}
}

func pairsOf(take feature.Matrix) []digraph.Pair {
	return digraph.Pairs(take.Column(0), take.Column(1), take.Column(2))
}

type digraphScorer struct {
	Model *digraph.Model `stored:"model"`
}

func (s *digraphScorer) Score(test feature.Matrix, _ []bool, scores []float64) {
	s.Model.Score(pairsOf(test), scores)
}

func (s *digraphScorer) fitsUsers(width, users int) bool {
	return feature.AreKeystrokes(feature.Matrix{Width: width}) && len(s.Model.Users) == users && s.Model.IsWhole()
}
