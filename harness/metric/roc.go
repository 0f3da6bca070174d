package metric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// ROC is a curve to draw or tabulate.
type ROC struct {
	Genuine, Impostor float64 // the denominators of FRR and FAR
	curve             *curve
}

func newROC(c *curve) *ROC {
	if c == nil {
		return nil
	}
	return &ROC{c.genuine.total, c.impostor.total, c}
}

// ROC returns the curve of one-to-one verification, or nil if the trials give none.
func (a *Analysis) ROC() *ROC { return newROC(a.verification()) }

// OpenSetROC returns the curve of leave-one-user-out, or nil under other protocols.
func (a *Analysis) OpenSetROC() *ROC { return newROC(a.openSet()) }

// MainROC returns the curve that far_at_tar is read from: the open-set one, where there is one.
func (a *Analysis) MainROC() *ROC { return newROC(a.mainCurve()) }

// Points returns the curve from the strictest threshold, +Inf, to the most lenient. It
// leaves out points while no FAR or FRR has moved by more than step, in probits, since the
// last one kept. A step of 0 keeps all; [PlotStep] suits a figure with either kind of axis.
func (r *ROC) Points(step float64) []OperatingPoint {
	c := r.curve
	p := c.first(func(OperatingPoint) bool { return true })
	points := []OperatingPoint{p}
	for !math.IsInf(p.Threshold, 1) {
		from := p
		leastFAR := distuv.UnitNormal.CDF(distuv.UnitNormal.Quantile(p.FAR) - step)
		mostFRR := distuv.UnitNormal.CDF(distuv.UnitNormal.Quantile(p.FRR) + step)
		p = c.first(func(q OperatingPoint) bool {
			return q.Threshold > from.Threshold && (step == 0 || q.FAR < leastFAR || q.FRR > mostFRR)
		})
		// Where the curve turns just before p, keep that corner too.
		corner, _ := c.before(p)
		turns := p.FAR != corner.FAR && corner.FRR != from.FRR || p.FRR != corner.FRR && corner.FAR != from.FAR
		if corner.Threshold > from.Threshold && turns {
			points = append(points, corner)
		}
		points = append(points, p)
	}
	slices.Reverse(points)
	return points
}

// AtTAR returns the strictest point that accepts at least that share of genuine trials.
// If none does, it reports false and a FAR of 1.
func (r *ROC) AtTAR(tar float64) (OperatingPoint, bool) { return r.curve.atTAR(tar) }

// Bounds is the 95 % interval of the FRR at one FAR.
type Bounds struct {
	FAR float64
	FRR Estimate
}

// Band returns bounds from a FAR of three false accepts, up to nearly 1. Each holds for its FAR alone.
func (r *ROC) Band() (band []Bounds) {
	const step, end = 0.1, 3 // in probits
	for z := distuv.UnitNormal.Quantile(3 / (r.Impostor + 3)); z < end; z += step {
		far := distuv.UnitNormal.CDF(z)
		band = append(band, Bounds{far, r.curve.frrAt(far).estimate("")})
	}
	return band
}

// PlotStep keeps a curve within 0.8 % of its true place, in about a thousand points at most.
const PlotStep = 0.02

// AimedPoint is a line of a threshold table.
type AimedPoint struct {
	Aim string // what the threshold was chosen for, such as "FAR 1 %" or "EER"
	OperatingPoint
}

// Table returns the thresholds for the options' FARs and TARs and for the EER, strictest
// first. Those that the curve does not reach are absent.
func (r *ROC) Table(options Options) []AimedPoint {
	var rows []AimedPoint
	for _, far := range options.FAR {
		rows = append(rows, AimedPoint{"FAR " + percent(far) + " %", r.curve.atFAR(far)})
	}
	rows = append(rows, AimedPoint{"EER", r.curve.cross().nearest()})
	for _, tar := range options.TAR {
		if p, ok := r.curve.atTAR(tar); ok {
			rows = append(rows, AimedPoint{"TAR " + percent(tar) + " %", p})
		}
	}
	slices.SortStableFunc(rows, func(a, b AimedPoint) int { return cmp.Compare(b.Threshold, a.Threshold) })
	return rows
}

// Histogram counts scores in bins of equal width. It leaves out failed trials.
type Histogram struct {
	Edges             []float64 // one more than there are bins
	Genuine, Impostor []float64
	Attacks           []AttackCounts
}

// AttackCounts are the bins of one kind of attack.
type AttackCounts struct {
	Kind   string
	Counts []float64
}

// Histogram spans each kind's scores but for the outer thousandth, and at most twice the range of their middle
// 90 %. It counts the rest in the end bins, so that a long tail cannot squeeze the others. It is empty if
// all trials failed.
func (r *ROC) Histogram(bins int) Histogram {
	low, high := math.Inf(1), math.Inf(-1)
	kinds := []*sortedTrials{&r.curve.genuine, &r.curve.impostor}
	for i := range r.curve.attacks {
		kinds = append(kinds, &r.curve.attacks[i].sortedTrials)
	}
	for _, s := range kinds {
		if from, to := s.index(lowest), s.index(math.MaxFloat64); from < to {
			outer, tail := (to-from)/1000, (to-from)/20
			first, last := s.score(from+tail), s.score(to-1-tail)
			reach := last/2 - first/2
			low = min(low, max(s.score(from+outer), first-reach))
			high = max(high, min(s.score(to-1-outer), last+reach))
		}
	}
	if low > high {
		return Histogram{}
	}
	if low == high {
		low, high = low-0.5, high+0.5
	}
	edges := floats.Span(make([]float64, bins+1), low, high)
	h := Histogram{Edges: edges, Genuine: r.curve.genuine.bin(edges), Impostor: r.curve.impostor.bin(edges)}
	for _, a := range r.curve.attacks {
		h.Attacks = append(h.Attacks, AttackCounts{a.kind, a.bin(edges)})
	}
	return h
}

func (s *sortedTrials) bin(edges []float64) []float64 {
	var counts []float64
	below := s.weightBefore(s.index(lowest))
	for _, edge := range edges[1 : len(edges)-1] {
		next := s.weightBefore(s.index(edge))
		counts, below = append(counts, next-below), next
	}
	return append(counts, s.total-below)
}
