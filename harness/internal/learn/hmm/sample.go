package hmm

import (
	"cmp"
	"math"
	"slices"
)

// SampleStep is the least number of frames that a round adds. With a smaller first round, winners are lost more often.
const SampleStep = 16

// sample is a priority sample of a take's frames (Duffield, Lund and Thorup): every
// leading part of its order is a sample without replacement, in which a frame's
// chance is proportional to its weight.
type sample struct {
	order  []int
	rounds []round
}

// round describes the first len(unseen) frames of the order.
type round struct {
	unseen []float64 // how many of the other frames each one stands for
	spread float64   // the variance of an estimate, if each value's SD were its frame's weight
}

func newSample(weights []float64) sample {
	frames := len(weights)
	s, priorities := sample{order: make([]int, frames)}, make([]float64, frames)
	for t, weight := range weights {
		// Multiples of the golden ratio spread the sample along the take, as random numbers would not.
		_, even := math.Modf(float64(t+1) * math.Phi)
		s.order[t], priorities[t] = t, weight/even
	}
	slices.SortFunc(s.order, func(a, b int) int { return cmp.Or(cmp.Compare(priorities[b], priorities[a]), a-b) })
	for n := SampleStep; n < frames; n += max(SampleStep, min(n/8, (frames-n)/2)) {
		r, total := round{unseen: make([]float64, n)}, 0.0
		for i, t := range s.order[:n] {
			r.unseen[i] = max(priorities[s.order[n]]/weights[t]-1, 1e-9)
			total += r.unseen[i]
		}
		for i, t := range s.order[:n] {
			r.unseen[i] *= float64(frames-n) / total
			r.spread += r.unseen[i] * (r.unseen[i] + 1) * weights[t] * weights[t]
		}
		s.rounds = append(s.rounds, r)
	}
	return s
}

// estimate returns the sum over all frames that the values of the round's frames
// suggest, and the variance of that estimate.
func (r round) estimate(values []float64) (sum, variance float64) {
	var rest, unseen float64
	for i, x := range values {
		sum, rest, unseen = sum+x, rest+r.unseen[i]*x, unseen+r.unseen[i]
	}
	mean, n := rest/unseen, float64(len(values))
	for i, x := range values {
		variance += r.unseen[i] * (r.unseen[i] + 1) * (x - mean) * (x - mean)
	}
	return sum + rest, variance * n / (n - 1)
}
