package metric

import (
	"math"
	"sort"
)

// OperatingPoint is what one threshold does. A score at or above it is accepted, and +Inf
// accepts nothing. A tie between users can make a count fractional.
type OperatingPoint struct {
	Threshold, FAR, FRR        float64
	FalseAccepts, FalseRejects float64
}

// sortedTrials is the genuine or the impostor half of a curve.
type sortedTrials struct {
	denominator
	ranking
	claims []int     // how many claim to be each user; nil without users
	below  []float64 // the weight before each trial, then the total; nil if all weigh 1
}

// index returns how many trials score below the threshold.
func (s *sortedTrials) index(threshold float64) int {
	if math.IsInf(threshold, 1) {
		return s.len()
	}
	return s.countBelow(threshold)
}

// tallyOf counts the trials from one index up to another.
func (s *sortedTrials) tallyOf(from, to int) tally {
	t := newTally(len(s.byUser))
	t.total = float64(to - from)
	if s.layout == nil {
		return t
	}
	count := func(weight float64) func([]uint32) {
		return func(places []uint32) { t.chargeAll(s.layout, places, weight) }
	}
	if to-from <= s.len()/2 {
		s.inAnyOrder(from, to, count(1))
		return t
	}
	copy(t.byUser, s.byUser) // the others are fewer
	s.inAnyOrder(0, from, count(-1))
	s.inAnyOrder(to, s.len(), count(-1))
	return t
}

func (s *sortedTrials) addRange(t *tally, from, to int, weight float64) {
	t.total += weight * float64(to-from)
	if weight > 0 && s.layout != nil {
		t.chargeAll(s.layout, s.inOrder(from, to), weight)
	}
}

func (s *sortedTrials) weightBefore(i int) float64 {
	if s.below == nil {
		return float64(i)
	}
	return s.below[i]
}

// lowest is the threshold that accepts all but failed trials.
const lowest = -math.MaxFloat64

// curve is a ROC: one point for each distinct score that is not a failure, then +Inf.
type curve struct {
	genuine, impostor sortedTrials
	attacks           []attack // in natural order of their kinds
	// errors counts a threshold's false accepts and false rejects by user.
	errors func(threshold float64) (accepts, rejects tally)
	// spans has one for each genuine trial. It is nil for an open-set curve.
	spans func() []span
	// byGroup counts the trials that did not fail by the groups of their users. It is nil without users.
	byGroup func() (genuine, impostor *groupedTrials)
}

func (c *curve) both() [2]*sortedTrials { return [2]*sortedTrials{&c.genuine, &c.impostor} }

func (c *curve) at(threshold float64) OperatingPoint {
	return c.point(threshold, c.genuine.index(threshold), c.impostor.index(threshold))
}

// point describes a threshold that has so many trials of each kind below it.
func (c *curve) point(threshold float64, genuine, impostor int) OperatingPoint {
	accepts, rejects := c.impostor.total-c.impostor.weightBefore(impostor), c.genuine.weightBefore(genuine)
	return OperatingPoint{threshold, accepts / c.impostor.total, rejects / c.genuine.total, accepts, rejects}
}

// first returns the point of the lowest threshold that passes a test which, once true,
// stays true as the threshold rises. If there is none, it returns that of +Inf.
func (c *curve) first(passes func(OperatingPoint) bool) OperatingPoint {
	fails, threshold := lowest, math.Inf(1) // the answer lies between them
	for _, s := range c.both() {
		from, to := s.index(fails), s.index(threshold)
		i := from + sort.Search(to-from, func(i int) bool { return passes(c.at(s.score(from + i))) })
		if i < to {
			threshold = s.score(i)
		}
		if i > from {
			fails = s.score(i - 1)
		}
	}
	return c.at(threshold)
}

// before returns the point of the next lower threshold, if there is one.
func (c *curve) before(p OperatingPoint) (OperatingPoint, bool) {
	threshold := math.Inf(-1)
	for _, s := range c.both() {
		if i := s.index(p.Threshold); i > 0 {
			threshold = max(threshold, s.score(i-1))
		}
	}
	return c.at(threshold), threshold >= lowest
}

// crossing is where FAR equals FRR: a fraction of the way from one point to the next.
type crossing struct {
	from, to OperatingPoint
	fraction float64
}

func (x crossing) rate() float64 { return x.from.FAR + x.fraction*(x.to.FAR-x.from.FAR) }

func (x crossing) nearest() OperatingPoint {
	if x.fraction < 0.5 {
		return x.from
	}
	return x.to
}

// cross always finds a crossing, since the most lenient threshold accepts every impostor trial.
func (c *curve) cross() crossing {
	to := c.first(func(p OperatingPoint) bool { return p.FRR >= p.FAR })
	from, ok := c.before(to)
	if to.FRR == to.FAR || !ok {
		return crossing{to, to, 0}
	}
	above, below := from.FAR-from.FRR, to.FRR-to.FAR
	return crossing{from, to, above / (above + below)}
}

// slack keeps rounding from moving an operating point: 97 of 100 is 97 %.
const slack = 1e-12

// atFAR returns the most lenient point whose FAR is no higher than asked.
func (c *curve) atFAR(far float64) OperatingPoint {
	return c.first(func(p OperatingPoint) bool { return p.FAR <= far+slack })
}

// atTAR returns the strictest point that accepts at least that share of genuine trials.
// If none does, it reports false and a FAR of 1.
func (c *curve) atTAR(tar float64) (OperatingPoint, bool) {
	return c.before(c.first(func(p OperatingPoint) bool { return 1-p.FRR < tar-slack }))
}
