package hmm

import (
	"sync"

	"earmark/harness/feature"
	"earmark/harness/internal/gmm"
	"earmark/harness/internal/kernel"
)

// batchFrames bounds the densities that an E step holds at once.
const batchFrames = 1 << 15

// batch is a run of takes: the unit of parallel work.
type batch struct {
	frames *gmm.Frames
	ends   []int // of each take
}

// newBatches cuts a take that is longer than a batch into several takes.
func newBatches(takes []feature.Matrix) []batch {
	var batches []batch
	var pending []feature.Matrix
	ends := []int{0}
	flush := func() {
		batches = append(batches, batch{gmm.NewFrames(pending, takes[0].Width), ends[1:]})
		pending, ends = nil, []int{0}
	}
	for _, take := range takes {
		for first := 0; first < take.Frames; first += batchFrames {
			piece := cut(take, first, min(first+batchFrames, take.Frames))
			if ends[len(pending)]+piece.Frames > batchFrames {
				flush()
			}
			pending, ends = append(pending, piece), append(ends, ends[len(pending)]+piece.Frames)
		}
	}
	flush()
	return batches
}

func cut(take feature.Matrix, first, end int) feature.Matrix {
	if end-first == take.Frames {
		return take
	}
	piece := feature.NewMatrix(end-first, take.Width)
	for i := range take.Width {
		copy(piece.Column(i), take.Column(i)[first:])
	}
	return piece
}

// alignment replaces a batch's emissions by each frame's weight in each state, and
// counts the moves between states.
type alignment func(b batch, markov, moves Markov, emissions feature.Matrix)

// equalParts counts no moves, so that transitions stay equal.
func equalParts(b batch, _, _ Markov, weights feature.Matrix) {
	clear(weights.Data)
	first := 0
	for _, end := range b.ends {
		for t := first; t < end; t++ {
			weights.Column((t - first) * weights.Width / (end - first))[t] = 1
		}
		first = end
	}
}

func bestPath(b batch, markov, moves Markov, emissions feature.Matrix) {
	path, first := make([]int, emissions.Frames), 0
	for _, end := range b.ends {
		markov.Viterbi(path[first:end], emissions, first, end)
		from := markov.states()
		for _, to := range path[first:end] {
			moves[from][to]++
			from = to
		}
		first = end
	}
	clear(emissions.Data)
	for t, state := range path {
		emissions.Column(state)[t] = 1
	}
}

func allPaths(b batch, markov, moves Markov, emissions feature.Matrix) {
	toRatios(emissions)
	first := 0
	for _, end := range b.ends {
		markov.smooth(moves, emissions, first, end)
		first = end
	}
}

// statistics is what an E step finds.
type statistics struct {
	moves   Markov
	states  []gmm.Accumulator
	support []gmm.Support // for each state, if asked for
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

var expectations = sync.Pool{New: func() any { return new([]gmm.Expectation) }}

func (s step) run(b batch, shortlists []gmm.Shortlist) statistics {
	n := len(s.mixtures)
	states := expectations.Get().(*[]gmm.Expectation)
	defer expectations.Put(states)
	for len(*states) < n {
		*states = append(*states, gmm.Expectation{})
	}
	emissions := feature.NewMatrix(b.frames.Len(), n)
	for i := range emissions.Data {
		emissions.Data[i] = kernel.LeastLogLikelihood
	}
	for i := range n {
		(*states)[i].Score(emissions.Column(i), s.packed[i], shortlists[i])
	}
	found := statistics{moves: newMarkov(n, 0)}
	if n == 1 {
		s.align = equalParts // the same weights, sooner
	}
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
