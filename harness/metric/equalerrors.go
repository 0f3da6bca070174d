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
