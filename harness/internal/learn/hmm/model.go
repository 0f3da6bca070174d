// Package hmm scores and trains fully connected hidden Markov models whose states are
// mixtures of diagonal Gaussians. A take may end in any state.
package hmm

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
)

// HMM is a trained hidden Markov model.
type HMM struct {
	Markov  Markov
	States  []kernel.Gaussians
	Starved int // Gaussians asked for, for which there were too few frames

	sieve *kernel.Sieve // may be nil
}

// Gaussians counts those of all states.
func (m HMM) Gaussians() int {
	count := 0
	for _, state := range m.States {
		count += state.Len()
	}
	return count
}

// Emissions returns the log-likelihood of the frames from first up to end, a column for each state.
func (m HMM) Emissions(take feature.Matrix, first, end int) feature.Matrix {
	return gmm.Score(m.States, take, first, end)
}

// Score returns the Viterbi log-likelihood per frame.
func (m HMM) Score(take feature.Matrix) float64 {
	return m.Markov.Viterbi(nil, m.Emissions(take, 0, take.Frames), 0, take.Frames) / float64(take.Frames)
}

// Markov holds the probabilities of moving between states: a row for each state, and
// a last row for the start of a take. None is 0.
type Markov [][]float64

func newMarkov(states int, value float64) Markov {
	return slices.Collect(slices.Chunk(slices.Repeat([]float64{value}, (states+1)*states), states))
}

func (m Markov) states() int { return len(m) - 1 }

// Viterbi returns the log-probability of the likeliest path through the emissions
// from frame first up to end. Unless path is nil, it writes that path's states there.
func (m Markov) Viterbi(path []int, emissions feature.Matrix, first, end int) float64 {
	n := m.states()
	if n == 1 {
		clear(path)
		sum := 0.0
		for _, x := range emissions.Data[first:end] {
			sum += float64(x)
		}
		return sum
	}
	logs := make([]float64, (n+3)*n)
	for i := range (n + 1) * n {
		logs[i] = math.Log(m[i%(n+1)][i/(n+1)]) // a row for each destination
	}
	now, before := logs[(n+1)*n:][:n], logs[(n+2)*n:]
	var history []float64
	for t := first; t < end; t++ {
		now, before = before, now
		for to := range now {
			into, best := logs[to*(n+1):][:n+1], math.Inf(-1)
			for from, score := range before {
				best = max(best, score+into[from])
			}
			if t == first {
				best = into[n]
			}
			now[to] = best + float64(emissions.At(t, to))
		}
		if path != nil {
			history = append(history, now...)
		}
	}
	for t := len(path) - 1; t >= 0; t-- {
		scores := history[t*n:][:n]
		for from := 0; from < n && t+1 < len(path); from++ {
			scores[from] += logs[path[t+1]*(n+1)+from]
		}
		path[t] = slices.Index(scores, slices.Max(scores))
	}
	return slices.Max(now)
}

// bestStates returns each frame's log-likelihood in its best state.
func bestStates(emissions feature.Matrix) []float32 {
	best := slices.Clone(emissions.Column(0))
	for s := 1; s < emissions.Width; s++ {
		for t, x := range emissions.Column(s) {
			best[t] = max(best[t], x)
		}
	}
	return best
}

// toRatios turns log-likelihoods into likelihoods relative to each frame's best state.
func toRatios(emissions feature.Matrix) {
	best := bestStates(emissions)
	for s := range emissions.Width {
		f32.Sub(emissions.Column(s), emissions.Column(s), best)
	}
	f32.Clamp(emissions.Data, emissions.Data, -50, 0) // well clear of denormal numbers
	f32.ExpInPlace(emissions.Data)
}
