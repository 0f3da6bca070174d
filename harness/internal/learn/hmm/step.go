package hmm

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
)

// statistics is what an E step finds.
type statistics struct {
	moves   Markov
	states  []gmm.Accumulator
	support []gmm.Support // for each state, if asked for
}

// total adds the batches up in order, whichever finished first.
func total(batches []statistics) statistics {
	sum := batches[0]
	for _, batch := range batches[1:] {
		for i, row := range sum.moves {
			floats.Add(row, batch.moves[i])
		}
		for i, state := range sum.states {
			state.Add(batch.states[i])
		}
	}
	return sum
}

// step describes an E step.
type step struct {
	markov         Markov
	mixtures       []gmm.Mixture
	packed         []kernel.Gaussians
	align          alignment
	leastPosterior float64
	wantSupport    bool
}

func newStep(markov Markov, mixtures []gmm.Mixture, align alignment, leastPosterior float64) step {
	gaussians := 0
	for _, mixture := range mixtures {
		gaussians += mixture.Len()
	}
	if len(mixtures) == 1 {
		align = equalParts // with one state, every alignment gives the same weights, and this is the fastest
	}
	// However flat the posteriors, a frame's likeliest Gaussian must count.
	leastPosterior = min(leastPosterior, 0.5/float64(gaussians))
	return step{
		markov: markov, mixtures: mixtures, packed: pack(mixtures),
		align: align, leastPosterior: leastPosterior,
	}
}

var expectations = sync.Pool{New: func() any { return new([]gmm.Expectation) }}

func (s step) run(b batch, shortlists []gmm.Shortlist) statistics {
	n := len(s.mixtures)
	states := expectations.Get().(*[]gmm.Expectation)
	defer expectations.Put(states)
	for len(*states) < n {
		*states = append(*states, gmm.Expectation{})
	}
	emissions := feature.NewMatrix(b.ends[len(b.ends)-1], n)
	for i := range emissions.Data {
		emissions.Data[i] = kernel.LeastLogLikelihood
	}
	for i := range n {
		(*states)[i].Score(emissions.Column(i), s.packed[i], shortlists[i])
	}
	found := statistics{moves: newMarkov(n, 0)}
	s.align(b, s.markov, found.moves, emissions)
	for i, mixture := range s.mixtures {
		found.states = append(found.states, gmm.NewAccumulator(mixture))
		(*states)[i].Accumulate(found.states[i], emissions.Column(i), s.leastPosterior)
		if s.wantSupport {
			found.support = append(found.support, (*states)[i].Support())
		}
	}
	return found
}

// Accumulate returns the statistics of the takes under one mixture. Columns beyond its
// width are ignored.
func Accumulate(
	ctx context.Context, mixture gmm.Mixture, takes []feature.Matrix, leastPosterior float64,
) (gmm.Accumulator, error) {
	batches, e := newBatches(takes, mixture.Width), newStep(nil, []gmm.Mixture{mixture}, equalParts, leastPosterior)
	found := make([]statistics, len(batches))
	err := parallel.For(ctx, len(batches), func(b int) error {
		found[b] = e.run(batches[b], []gmm.Shortlist{batches[b].frames.All(mixture.Len())})
		return nil
	})
	if err != nil {
		return gmm.Accumulator{}, err
	}
	return total(found).states[0], nil
}
