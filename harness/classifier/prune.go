package classifier

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
	"earmark/harness/internal/learn/hmm"
)

// Exact implements [Shortcut].
func (h *HMM) Exact() (exact Fitter, key string) {
	if !h.prunes() {
		return h, ""
	}
	unpruned := *h
	unpruned.Search = "exact"
	return &unpruned, "search"
}

func (h *HMM) prunes() bool { return h.Search == "pruned" }

// guideGaussians bounds a guide's Gaussians, over all its states: a larger guide costs
// more than it saves. A model of up to twice as many is quickest scored in full.
const guideGaussians = 16

// guideMixtures returns the size, earlier in the same chain, that guides the search for
// this one. It is 0 where every user is scored in full.
func (h *HMM) guideMixtures() int {
	if !h.prunes() || h.States*h.Mixtures <= 2*guideGaussians {
		return 0
	}
	return powerOfTwoIn(min(h.Mixtures/4, max(guideGaussians/h.States, 1)))
}

// prunedSearch is a scorer that drops users whom smaller models, the guides, show to be far behind.
// Every score that it gives is the model's own, not an estimate.
type prunedSearch struct {
	models        []hmm.HMM
	guides        []kernel.Gaussians
	guideMixtures int // 0 without guides
	grid          gmm.Grid
}

func (p *prunedSearch) Score(test feature.Matrix, _ []bool, scores []float64) {
	p.scoreAll([]Scorer{p}, []Query{{Test: test, Rows: [][]float64{scores}}})
}

// searchBytes is about what each worker's search holds. With less, the models are read from memory more often.
const searchBytes = 150_000_000

// searchFrameBytes allows for a copy of the frame with its cells, and for a few scores of each user.
func searchFrameBytes(width, users int) int { return 5*width + 12*users }

func (p *prunedSearch) framesAtOnce() int {
	return searchBytes / searchFrameBytes(len(p.grid), len(p.models))
}

// scoreAll scores the guides once for all the searches that have the same ones.
func (p *prunedSearch) scoreAll(scorers []Scorer, queries []Query) {
	searched := func(q Query) bool { return q.Test.Frames > hmm.SampleStep }
	long := slice.Filter(queries, searched)
	tests := slice.Map(long, func(q Query) feature.Matrix { return q.Test })
	pool := sync.OnceValue(func() *gmm.Pool { return gmm.NewPool(tests, p.grid) }) // small models need none
	guides := map[int][]hmm.Guide{}
	for i, scorer := range scorers {
		member := scorer.(*prunedSearch)
		guided := len(member.guides) > 1
		for _, query := range queries {
			if !guided || !searched(query) {
				member.scoreExactly(query.Test, query.Rows[i])
			}
		}
		if !guided {
			continue
		}
		if guides[member.guideMixtures] == nil {
			newGuide := func(test feature.Matrix) hmm.Guide { return hmm.NewGuide(member.guides, test) }
			guides[member.guideMixtures] = slice.Map(tests, newGuide)
		}
		for test, scores := range hmm.Search(member.models, guides[member.guideMixtures], pool()) {
			copy(long[test].Rows[i], scores)
		}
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

	var queries []Query
	for i := range n {
		if take := test((2*i + 1) * tests / (2 * n)); take.Frames > 0 {
			queries = append(queries, Query{Test: take, Rows: [][]float64{make([]float64, len(p.models))}})
		}
	}
	p.scoreAll([]Scorer{p}, queries)

	var agreed atomic.Int64
	err := parallel.For(ctx, len(queries), func(i int) error {
		pool := gmm.NewPool([]feature.Matrix{queries[i].Test}, p.grid)
		exact := slice.Map(p.models, func(model hmm.HMM) float64 { return model.ScorePool(pool) })
		if exact[floats.MaxIdx(queries[i].Rows[0])] == slices.Max(exact) { // MaxIdx passes over NaN
			agreed.Add(1)
		}
		return nil
	})
	counts := Diagnostics{Checked: len(queries), Agreed: int(agreed.Load())}
	for _, model := range p.models {
		counts.Add(countGaussians(model))
	}
	return counts, err
}
