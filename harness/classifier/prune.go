package classifier

import (
	"context"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/hmm"
	"earmark/harness/internal/parallel"
)

// WinnerOnly reports whether the classifier may skip users who cannot win a test. Their scores are NaN.
func (s Settings) WinnerOnly() bool {
	h, ok := s.Type.Value.(*HMM)
	return ok && h.prunes()
}

// WithAllScores returns the settings of the same models, with no user skipped.
func (s Settings) WithAllScores() Settings {
	if s.WinnerOnly() {
		exact := *s.Type.Value.(*HMM)
		exact.Search = "exact"
		s.Type.Value = &exact
	}
	return s
}

func (h *HMM) prunes() bool { return h.Search == "pruned" }

// guideGaussians bounds a guide's Gaussians, over all its states: a larger guide costs
// more than it saves. A model no larger than that is quickest scored in full.
const guideGaussians = 32

// guideMixtures returns the size, earlier in the same chain, that guides the search for
// this one. It is 0 where every user is scored in full.
func (h *HMM) guideMixtures() int {
	if !h.prunes() || h.States*h.Mixtures <= guideGaussians {
		return 0
	}
	return powerOfTwoIn(min(h.Mixtures/4, max(guideGaussians/h.States, 1)))
}

// prunedSearch is a scorer that drops users whom smaller models, the guides, show to be far behind.
// Every score that it gives is the model's own, not an estimate.
type prunedSearch struct {
	models, guides []hmm.Model
	guideMixtures  int // 0 without guides
}

func (p *prunedSearch) Score(test feature.Matrix, _ []bool, scores []float64) {
	p.scoreAll([]Scorer{p}, test, [][]float64{scores})
}

// scoreAll scores the guides once for all the searches that have the same ones.
func (*prunedSearch) scoreAll(scorers []Scorer, test feature.Matrix, rows [][]float64) {
	guides := map[int]hmm.Guide{}
	for i, scorer := range scorers {
		p := scorer.(*prunedSearch)
		if len(p.guides) < 2 || test.Frames <= hmm.SampleStep {
			p.scoreExactly(test, rows[i])
			continue
		}
		if _, done := guides[p.guideMixtures]; !done {
			guides[p.guideMixtures] = hmm.NewGuide(p.guides, test)
		}
		copy(rows[i], hmm.Search(p.models, guides[p.guideMixtures], test))
	}
}

func (p *prunedSearch) scoreExactly(test feature.Matrix, scores []float64) {
	for i, model := range p.models {
		scores[i] = model.Score(test)
	}
}

// Diagnose also counts how often the search names the exact winner. It checks a twentieth
// of the tests, or fewer where that would cost more than the search saves.
func (p *prunedSearch) Diagnose(ctx context.Context, tests int, test func(int) feature.Matrix) (Diagnostics, error) {
	const frameBudget, fewest = 150_000, 5 // the budget is in frames times models
	affordable := frameBudget / (max(test(tests/2).Frames, 1) * len(p.models))
	n := min(max(min(affordable, tests/20), fewest), tests)

	var checked, agreed atomic.Int64
	err := parallel.For(ctx, n, func(i int) error {
		take := test((2*i + 1) * tests / (2 * n))
		if take.Frames == 0 {
			return nil
		}
		found, exact := make([]float64, len(p.models)), make([]float64, len(p.models))
		p.Score(take, nil, found)
		p.scoreExactly(take, exact)
		checked.Add(1)
		if exact[floats.MaxIdx(found)] == slices.Max(exact) { // MaxIdx passes over NaN
			agreed.Add(1)
		}
		return nil
	})
	counts := Diagnostics{Checked: int(checked.Load()), Agreed: int(agreed.Load())}
	for _, model := range p.models {
		counts.Add(countGaussians(model))
	}
	return counts, err
}
