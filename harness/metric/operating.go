package metric

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// The metrics here are read off a curve at a threshold that the same trials chose. Each
// moves as a weighted sum of the FAR and the FRR at that threshold, held fixed; the
// weights come from the curve's slope. A nil curve gives nil.

func (c *curve) rates(threshold float64) (far, frr *measurement) {
	accepts, rejects := c.errors(threshold)
	return c.impostor.rate(accepts), c.genuine.rate(rejects)
}

func (c *curve) eer() *measurement {
	if c == nil {
		return nil
	}
	x := c.cross()
	accepts, rejects := c.errors(x.from.Threshold)
	nextAccepts, nextRejects := c.errors(x.to.Threshold)
	far := c.impostor.rate(accepts.towards(nextAccepts, x.fraction))
	frr := c.genuine.rate(rejects.towards(nextRejects, x.fraction))
	share := c.farShare(x)
	f := mix(share, far, 1-share, frr)
	f.value = x.rate()
	return f
}

// farShare is how much of a change in the FAR reaches the EER. The rest is the FRR's.
func (c *curve) farShare(x crossing) float64 {
	slope := c.probitSlope(x.to)
	return slope / (1 + slope)
}

func (c *curve) frrAt(target float64) *measurement {
	if c == nil {
		return nil
	}
	p := c.atFAR(target)
	far, frr := c.rates(p.Threshold)
	f := mix(c.slope(p), far, 1, frr)
	aim := far.estimate("")
	f.value, f.alternatives = p.FRR, []float64{c.atFAR(aim.Low).FRR, c.atFAR(aim.High).FRR}
	if target < c.impostor.leastRate() {
		f.note = TooFewTrials
	}
	return f
}

func (c *curve) farAt(target float64) *measurement {
	if c == nil {
		return nil
	}
	p, ok := c.atTAR(target)
	if !ok {
		return notReached(int(math.Round(c.genuine.total + c.impostor.total)))
	}
	far, frr := c.rates(p.Threshold)
	f := mix(1, far, 1/c.slope(p), frr)
	aim := frr.estimate("")
	lenient, _ := c.atTAR(1 - aim.Low)
	strict, _ := c.atTAR(1 - aim.High)
	f.value, f.alternatives = p.FAR, []float64{lenient.FAR, strict.FAR}
	if 1-target < 3/float64(c.genuine.distinct) {
		f.note = TooFewTrials
	}
	return f
}

// minDCF is the least expected cost, over that of always giving the cheaper answer.
func (c *curve) minDCF(o Options) *measurement {
	if c == nil {
		return nil
	}
	perFAR, perFRR := o.FalseAcceptCost*(1-o.Prior), o.FalseRejectCost*o.Prior
	perFAR, perFRR = perFAR/min(perFAR, perFRR), perFRR/min(perFAR, perFRR)
	threshold, least := math.Inf(1), perFRR
	start := c.atFAR(perFRR / perFAR).Threshold // below it, false accepts alone cost more
	spans := c.spans()
	// Only a genuine score can be the best threshold; of equal ones, the first costs least.
	for i := c.genuine.index(start); i < len(spans); i++ {
		if perFRR*float64(i) >= least*c.genuine.total {
			break // from here on, false rejects alone cost more
		}
		if p := c.point(0, i, int(spans[i].below)); perFAR*p.FAR+perFRR*p.FRR < least {
			threshold, least = c.genuine.score(i), perFAR*p.FAR+perFRR*p.FRR
		}
	}
	far, frr := c.rates(threshold)
	f := mix(perFAR, far, perFRR, frr)
	f.limits = func() (low, high float64) { return c.costLimits(perFAR, perFRR, threshold) }
	return f
}

// costLimits bounds the least cost. The two rates get their own intervals, since a cost may weigh one a hundred
// times the other. The true best threshold may be any whose cost could be lower than that of the best one here.
func (c *curve) costLimits(perFAR, perFRR, best float64) (low, high float64) {
	low, high = 1, 1
	try := func(threshold float64) (leastFAR float64) {
		accepts, rejects := c.rates(threshold)
		far, frr := accepts.estimate(""), rejects.estimate("")
		cost := perFAR*far.Value + perFRR*frr.Value
		low = min(low, cost-math.Hypot(perFAR*(far.Value-far.Low), perFRR*(frr.Value-frr.Low)))
		high = min(high, cost+math.Hypot(perFAR*(far.High-far.Value), perFRR*(frr.High-frr.Value)))
		return far.Low
	}
	try(best)
	for far := max(c.at(best).FAR/4, 1/c.impostor.total); far < 1; far *= 2 {
		if perFAR*try(c.atFAR(far).Threshold) > low {
			break // from here on, false accepts alone cost more
		}
	}
	return max(low, 0), high
}

// slope is how far the FRR falls as the FAR rises, near a point.
func (c *curve) slope(p OperatingPoint) float64 {
	far, frr := c.probits(p)
	return c.probitSlope(p) * distuv.UnitNormal.Prob(frr) / distuv.UnitNormal.Prob(far)
}

// probitSlope is the slope of a chord of the DET curve, which is nearly straight.
func (c *curve) probitSlope(p OperatingPoint) float64 {
	const (
		reach = 0.7  // how far along the curve the chord goes each way, in probits
		prior = 0.05 // keeps a flat or upright stretch from giving 0 or infinity
	)
	along := func(p OperatingPoint) float64 {
		far, frr := c.probits(p)
		return frr - far
	}
	centre := along(p)
	fromFAR, fromFRR := c.probits(c.first(func(q OperatingPoint) bool { return along(q) >= centre-reach }))
	toFAR, toFRR := c.probits(c.first(func(q OperatingPoint) bool { return along(q) >= centre+reach }))
	return (toFRR - fromFRR + prior) / (fromFAR - toFAR + prior)
}

// probits adds half an error and half a success, to stay finite.
func (c *curve) probits(p OperatingPoint) (far, frr float64) {
	probit := func(rate float64, s *sortedTrials) float64 {
		n := float64(s.distinct)
		return distuv.UnitNormal.Quantile((rate*n + 0.5) / (n + 1))
	}
	return probit(p.FAR, &c.impostor), probit(p.FRR, &c.genuine)
}
