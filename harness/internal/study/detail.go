package study

import (
	"math"
	"slices"

	"earmark/harness/metric"
)

// Detail returns the point to show where only one can be: the best of the fairest. A point that is not
// optimistic is fairer than one that is, and after that, one that select chose is fairer than the others.
func (r *Result) Detail() int {
	bias := func(point int) int {
		bias := 0
		if r.Points[point].Optimistic {
			bias += 2
		}
		if !r.IsSelected(point) {
			bias++
		}
		return bias
	}
	value := func(point int) float64 { return Find(r.Points[point].Summary, r.Metric).Value }
	detail := r.Best
	for point := range r.Points {
		better := detail != r.Best && improves(r.Metric, value(point)-value(detail))
		if bias(point) < bias(detail) || (bias(point) == bias(detail) && better) {
			detail = point
		}
	}
	return detail
}

// IsSelected reports whether select made the point.
func (r *Result) IsSelected(point int) bool {
	return slices.ContainsFunc(r.Choices, func(c Choice) bool { return c.Point == point })
}

// Find returns a metric's estimate, which is all NaN where the summary lacks it.
func Find(summary metric.Summary, name string) metric.Estimate {
	if estimate, ok := summary.Find(name); ok {
		return estimate
	}
	return metric.Estimate{Name: name, Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
}

// PruningAudit sums over the points how many tests a pruned search also scored exactly, and in how many
// of them the winner was the same. The share of those at the worst point is 1 if none were checked.
func (r *Result) PruningAudit() (checked, agreed int, worst float64) {
	worst = 1
	for _, point := range r.Points {
		if point.Checked > 0 {
			checked += point.Checked
			agreed += point.Agreed
			worst = min(worst, float64(point.Agreed)/float64(point.Checked))
		}
	}
	return checked, agreed, worst
}
