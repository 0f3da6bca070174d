package metric

import (
	"math"
	"sort"
)

// heldOutThresholds has a threshold for the groups of every trial.
type heldOutThresholds struct {
	of        [1 << heldOutGroups]float64
	low, high float64 // the least and the greatest of them
}

// eachError passes on the users of a curve's false accepts, and of its false rejects.
func (h *heldOutThresholds) eachError(c *curve, accepted, rejected func(pair)) {
	doubtful, certain := c.impostor.countBelow(h.low), c.impostor.countBelow(h.high)
	for i, place := range c.impostor.inOrder(doubtful, c.impostor.len()) {
		p := c.impostor.layout.pair(place)
		if doubtful+i >= certain || c.impostor.layout.score(place) >= h.of[groupsOf(p)] {
			accepted(p)
		}
	}
	for i, place := range c.genuine.inOrder(0, c.genuine.countBelow(h.high)) {
		if p := c.genuine.layout.pair(place); c.genuine.score(i) < h.of[groupsOf(p)] {
			rejected(p)
		}
	}
}

// heldOutThresholds has choose set each threshold from the other groups' trials, failed ones aside.
// It is nil where some groups leave too few, as with fewer than four users.
func (c *curve) heldOutThresholds(choose func(genuine, impostor others) (float64, bool)) *heldOutThresholds {
	if c == nil || c.byGroup == nil {
		return nil
	}
	genuine, impostor := c.byGroup()
	h := &heldOutThresholds{low: math.Inf(1), high: math.Inf(-1)}
	for a := range int32(heldOutGroups) {
		for b := range a + 1 {
			if !genuine.has(a, b) && !impostor.has(a, b) {
				continue
			}
			groups := groupsOf(pair{a, b})
			threshold, ok := choose(genuine.without(groups), impostor.without(groups))
			if !ok {
				return nil
			}
			h.of[groups], h.low, h.high = threshold, min(h.low, threshold), max(h.high, threshold)
		}
	}
	return h
}

// forFAR chooses the threshold that refuses the best impostor trial that would be one too many.
func forFAR(target float64) func(_, impostor others) (float64, bool) {
	return func(_, impostor others) (float64, bool) {
		if impostor.count == 0 {
			return 0, false
		}
		allowed := min(int((target+slack)*float64(impostor.count)), impostor.count-1)
		return justAbove(impostor.score(impostor.count - 1 - allowed)), true
	}
}

// forEqualErrors gives up the worst trials of either kind, keeping the two error rates level, until the
// rest do not overlap. The threshold lies midway between them.
func forEqualErrors(genuine, impostor others) (float64, bool) {
	if genuine.count == 0 || impostor.count == 0 {
		return 0, false
	}
	// The k-th genuine trial goes once every impostor trial that makes a smaller share of its kind has gone.
	worstLeft := func(givenUp int) (low, high float64) {
		rejects := sort.Search(genuine.count-1, func(i int) bool {
			k := i + 1
			return k+(k*impostor.count-1)/genuine.count > givenUp
		})
		return genuine.score(rejects), impostor.score(impostor.count - 1 - (givenUp - rejects))
	}
	low, high := worstLeft(sort.Search(genuine.count+impostor.count-2, func(givenUp int) bool {
		low, high := worstLeft(givenUp)
		return low > high
	}))
	return max(low/2+high/2, justAbove(high)), true
}

// heldOutRates has nil measurements if there are too few users.
type heldOutRates struct{ far, frr *measurement }

func (c *curve) heldOut(target float64) heldOutRates {
	thresholds := c.heldOutThresholds(forFAR(target))
	if thresholds == nil {
		return heldOutRates{}
	}
	accepts, rejects := newTally(len(c.impostor.byUser)), newTally(len(c.genuine.byUser))
	thresholds.eachError(c, func(p pair) { accepts.add(p, 1) }, func(p pair) { rejects.add(p, 1) })
	h := heldOutRates{c.impostor.rate(accepts), c.genuine.rate(rejects)}
	if target < c.impostor.leastRate() {
		h.far.note, h.frr.note = TooFewTrials, TooFewTrials
	}
	return h
}
