package hmm

import (
	"earmark/harness/feature"
	"earmark/harness/internal/learn/gmm"
)

// batchFrames bounds the densities that an E step holds at once.
const batchFrames = 1 << 15

// batch is a run of takes: the unit of parallel work.
type batch struct {
	frames *gmm.Frames
	ends   []int // the frame at which each take ends
}

// recycleCopies ends the life of shortlists.
func (b batch) recycleCopies(shortlists []gmm.Shortlist) {
	for _, list := range shortlists {
		if list.Frames() != b.frames {
			list.Frames().Recycle()
		}
	}
}

// newBatches groups the takes into batches. A take that is longer than a batch is cut into several.
func newBatches(takes []feature.Matrix, width int) []batch {
	var batches []batch
	var pending []feature.Matrix
	ends := []int{0}
	flush := func() {
		batches = append(batches, batch{gmm.NewFrames(pending, width), ends[1:]})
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

// equalParts gives each state an equal stretch of every take. It counts no moves, so transitions stay equal.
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
