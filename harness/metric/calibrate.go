package metric

import (
	"math"
	"slices"
)

// line turns a score into a log-likelihood ratio.
type line struct{ slope, offset float64 }

func (l line) at(score float64) float64 { return l.slope*score + l.offset }

// sample is a score with its weights as a genuine trial and as an impostor's.
type sample struct{ score, genuine, impostor float64 }

// heldOutLines fits a line for each two groups that meet, to the trials that involve neither.
func (c *curve) heldOutLines(genuine, impostor []block) (lines *[groupPairs]line, ok bool) {
	var involves [groupPairs]groupSet
	for a := range int32(heldOutGroups) {
		for b := range a + 1 {
			involves[groupPair(pair{a, b})] = groupsOf(pair{a, b})
		}
	}
	lines = new([groupPairs]line)
	var samples []sample
	var last line // the next one is near it
	for groups, out := range involves {
		meet := func(b block) bool { return b.count[groups] > 0 }
		if !slices.ContainsFunc(genuine, meet) && !slices.ContainsFunc(impostor, meet) {
			continue
		}
		var others []int
		for other, set := range involves {
			if set&out == 0 {
				others = append(others, other)
			}
		}
		samples = c.genuine.appendSamples(samples[:0], genuine, others, true)
		n := len(samples)
		samples = c.impostor.appendSamples(samples, impostor, others, false)
		if n == 0 || n == len(samples) {
			return nil, false
		}
		last = fitLine(samples, last)
		if math.IsNaN(last.slope) { // a score is infinite
			return nil, false
		}
		lines[groups] = last
	}
	return lines, true
}

// appendSamples gives the trials of some pairs of groups a weight of 1 in all. As in Platt's method, a share of
// 1 / (n + 2) goes to the other kind, so that scores without errors still have a finite slope.
func (s *sortedTrials) appendSamples(samples []sample, blocks []block, groupPairs []int, genuine bool) []sample {
	first, n := len(samples), 0.0
	for i := range blocks {
		count, sum := 0.0, 0.0
		for _, groups := range groupPairs {
			count, sum = count+blocks[i].count[groups], sum+blocks[i].sums[groups]
		}
		if count > 0 {
			samples, n = append(samples, sample{sum / count, count, count}), n+count
		}
	}
	target := 1 / (n*float64(s.distinct)/s.total + 2) // repeats in other folds do not count
	if genuine {
		target = 1 - target
	}
	for i := first; i < len(samples); i++ {
		samples[i].genuine *= target / n
		samples[i].impostor *= (1 - target) / n
	}
	return samples
}

// fitLine is logistic regression by Newton's method. It halves a step that raises the loss.
func fitLine(samples []sample, start line) line {
	const mostSteps, enough = 100, 1e-5
	best, least, step := line{}, 2*math.Ln2, start
	for range mostSteps {
		next := line{best.slope + step.slope, best.offset + step.offset}
		loss, newton, gain := newtonStep(samples, next)
		if loss > least+slack {
			step = line{step.slope / 2, step.offset / 2}
			continue
		}
		best, least, step = next, loss, newton
		if !(gain > enough) {
			return line{best.slope + step.slope, best.offset + step.offset}
		}
	}
	return best
}

// newtonStep also returns the loss at a line, and twice what the step should take off it.
func newtonStep(samples []sample, l line) (loss float64, step line, gain float64) {
	// Sums are taken around a typical score, which keeps the digits of scores that lie far from 0.
	centre := samples[len(samples)/2].score
	var residual, tilt, curvature, first, second float64
	for _, s := range samples {
		ratio, weight, x := l.at(s.score), s.genuine+s.impostor, s.score-centre
		small := math.Exp(-math.Abs(ratio))
		loss += weight*(max(ratio, 0)+math.Log(1+small)) - s.genuine*ratio
		p := 1 / (1 + small)
		h := weight * p * p * small
		if ratio < 0 {
			p *= small
		}
		residual, tilt = residual+s.genuine-weight*p, tilt+(s.genuine-weight*p)*x
		curvature, first, second = curvature+h, first+h*x, second+h*x*x
	}
	mean := first / curvature
	if spread := second - first*mean; spread != 0 {
		step.slope = (tilt - residual*mean) / spread
	}
	level := residual/curvature - step.slope*mean
	step.offset = level - step.slope*centre
	return loss, step, step.slope*tilt + level*residual
}
