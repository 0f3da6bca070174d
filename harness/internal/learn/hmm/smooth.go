package hmm

import (
	"slices"

	"earmark/harness/feature"
)

// forward returns each frame's state probabilities given the frames so far, and the
// likelihood of each frame given those before it.
func (m Markov) forward(ratios feature.Matrix, first, end int) (alpha, likelihoods []float64) {
	n := m.states()
	alpha, likelihoods = make([]float64, (end-first)*n), make([]float64, end-first)
	into := make([]float64, n*n) // a row for each destination
	for i := range into {
		into[i] = m[i%n][i/n]
	}
	before, rows := []float64{1}, m[n]
	for t := range likelihoods {
		now := alpha[t*n:][:n]
		likelihoods[t] = advance(now, before, rows, ratios.Data[first+t:], ratios.Frames)
		before, rows = now, into
	}
	return alpha, likelihoods
}

// advance is one frame of [Markov.forward]. Each state's ratio lies stride values after the last one's.
func advance(now, before, rows []float64, ratios []float32, stride int) (likelihood float64) {
	for to := range now {
		p, row := 0.0, rows[to*len(before):][:len(before)]
		for from, a := range before {
			p += a * row[from]
		}
		p *= float64(ratios[to*stride])
		now[to] = p
		likelihood += p
	}
	scale := 1 / likelihood
	for to := range now {
		now[to] *= scale
	}
	return likelihood
}

// smooth runs the forward-backward algorithm on the frames from first up to end. It replaces
// their ratios by the states' posteriors, and adds the expected moves to counts.
func (m Markov) smooth(counts Markov, ratios feature.Matrix, first, end int) {
	n := m.states()
	alpha, likelihoods := m.forward(ratios, first, end)
	beta, ahead := slices.Repeat([]float64{1}, n), make([]float64, n)
	rows, moves := slices.Concat(m[:n]...), slices.Concat(counts[:n]...)
	for t := end - first - 1; t >= 0; t-- {
		scale := 1 / likelihoods[t]
		for s, a := range alpha[t*n:][:n] {
			cell := &ratios.Data[s*ratios.Frames+first+t]
			ahead[s] = beta[s] * float64(*cell) * scale
			*cell = float32(a * beta[s])
		}
		if t > 0 {
			retreat(beta, moves, rows, ahead, alpha[(t-1)*n:])
		}
	}
	for s := range n {
		copy(counts[s], moves[s*n:])
		counts[n][s] += float64(ratios.At(first, s))
	}
}

// retreat takes beta back by one frame, and adds that frame's expected moves.
func retreat(beta, moves, rows, ahead, alpha []float64) {
	n := len(ahead)
	for from := range beta {
		a, sum, row, moved := alpha[from], 0.0, rows[from*n:][:n], moves[from*n:][:n]
		for to, p := range ahead {
			sum += p * row[to]
			moved[to] += p * row[to] * a
		}
		beta[from] = sum
	}
}
