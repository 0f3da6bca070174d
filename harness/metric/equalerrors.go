package metric

import "math"

// equalErrorRange says how unsure the threshold for equal errors is.
type equalErrorRange struct {
	far, frr        *measurement   // at that threshold
	lenient, strict OperatingPoint // the outermost at which the true FAR and FRR could be equal
}

func (c *curve) equalErrorRange() equalErrorRange {
	var r equalErrorRange
	r.far, r.frr = c.rates(c.cross().nearest().Threshold)
	far, frr := r.far.estimate(""), r.frr.estimate("")
	below, above := math.Hypot(frr.High-frr.Value, far.Value-far.Low), math.Hypot(frr.Value-frr.Low, far.High-far.Value)
	r.lenient = c.first(func(p OperatingPoint) bool { return p.FRR-p.FAR >= -below })
	r.strict = c.first(func(p OperatingPoint) bool { return p.FRR-p.FAR >= above })
	return r
}

// allowFor takes a measurement that held the threshold fixed, and adds what the threshold's own error does to it.
// A deletion that raises FRR - FAR lowers the threshold. It needs the metric at both ends of the range.
func (r equalErrorRange) allowFor(fixed *measurement, lenient, strict float64) *measurement {
	slope := 0.0
	if span := (r.strict.FRR - r.strict.FAR) - (r.lenient.FRR - r.lenient.FAR); span > 0 {
		slope = (lenient - strict) / span
	}
	moved := mix(1, fixed, slope, mix(1, r.frr, -1, r.far))
	fixed.deletions, fixed.binomial = moved.deletions, moved.binomial
	fixed.alternatives = []float64{lenient, strict}
	return fixed
}

// attack holds the trials of one kind of attack. Each belongs to its target.
type attack struct {
	kind string
	sortedTrials
}

// attackRates has one member for each kind of attack. A nil curve has none.
func (c *curve) attackRates() []member {
	if c == nil {
		return nil
	}
	return members(c.attacks, func(a attack) string { return a.kind }, c.attackRate)
}

// attackRate is the share of the attacks that the threshold of the EER accepts.
func (c *curve) attackRate(a attack) *measurement {
	if a.len() == 0 {
		return notReached(0) // every one of them failed
	}
	accepted := a.tallyOf(a.index(c.cross().nearest().Threshold), a.len())
	at := func(p OperatingPoint) float64 { return 1 - float64(a.index(p.Threshold))/a.total }
	r := c.equalErrorRange()
	return r.allowFor(a.rate(accepted), at(r.lenient), at(r.strict))
}
