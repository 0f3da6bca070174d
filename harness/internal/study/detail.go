package study

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Picked returns the points that any of the choices picks, or else the usual ones.
func (r *Result) Picked(choices []experiment.Among, usual []int) []int {
	picked := slice.Filter(r.AllPoints(), func(point int) bool {
		return experiment.Picks(choices, r.Keys, r.Points[point].Values)
	})
	if len(picked) == 0 {
		return usual
	}
	return picked
}

// Detail returns the point to show in a figure that can show only one or, without a figure's name, in tables.
func (r *Result) Detail(figure string) int {
	shown := r.Picked(r.Layout.For(figure).Points, r.AllPoints())
	wanted := slice.Filter(r.Picked([]experiment.Among{r.Layout.Detail}, shown), func(point int) bool {
		return slices.Contains(shown, point)
	})
	if len(wanted) == 0 {
		wanted = shown
	}
	return r.fairest(wanted)
}

// rivals returns the points that differ from one only in their system, itself included. Other keys, such as
// the noise or the number of users, make the task easier or harder, and so are no choice to be won.
func (r *Result) rivals(point int) []int {
	return slices.DeleteFunc(r.AllPoints(), func(other int) bool {
		for k, key := range r.Keys {
			section, _, _ := strings.Cut(key, ".")
			if section != "system" && r.Points[other].Values[k] != r.Points[point].Values[k] {
				return true
			}
		}
		return r.IsSelected(other) && other != point
	})
}

// loss orders values of a metric from the best to the worst, and then those that are missing.
func loss(name string, value float64) float64 {
	switch {
	case math.IsNaN(value):
		return math.Inf(1)
	case metric.LargerIsBetter(name):
		return -value
	}
	return value
}

// byMerit compares two points on the headline metric.
func (r *Result) byMerit(a, b int) int {
	return cmp.Compare(loss(r.Metric, Find(r.Points[a].Summary, r.Metric).Value),
		loss(r.Metric, Find(r.Points[b].Summary, r.Metric).Value))
}

// Ranked returns the points from the best to the worst.
func (r *Result) Ranked() []int {
	return slices.SortedStableFunc(slices.Values(r.AllPoints()), r.byMerit)
}

// IsBestSystem reports whether a point beat other systems under the same conditions. It was
// then chosen on the tests, so its figures are too good.
func (r *Result) IsBestSystem(point int) bool {
	rivals := r.rivals(point)
	return !r.IsSelected(point) && len(rivals) > 1 && slices.MinFunc(rivals, r.byMerit) == point
}

// fairest returns the best system among the fairest of some points, under the first one's conditions. A point
// that is not optimistic is fairer than one that is, then one whose length was recorded, then one that select chose.
// One at which all tests failed comes last.
func (r *Result) fairest(points []int) int {
	bias := func(point int) (bias int) {
		p := &r.Points[point]
		worstFirst := []bool{
			p.allFailed(), p.Optimism(r.Metric) != nil, p.Findings.Has(audit.NotRecorded), !r.IsSelected(point),
		}
		for i, applies := range worstFirst {
			if applies {
				bias += 8 >> i
			}
		}
		return bias
	}
	first := slices.MinFunc(points, func(a, b int) int {
		return cmp.Or(cmp.Compare(bias(a), bias(b)), r.compareConditions(a, b))
	})
	asFair := slices.DeleteFunc(r.rivals(first), func(point int) bool {
		return bias(point) > bias(first) || !slices.Contains(points, point)
	})
	return slices.MinFunc(asFair, r.byMerit)
}

// compareConditions puts a baseline first, and then the longer audio.
func (r *Result) compareConditions(a, b int) int {
	rank := func(point int) int {
		if slices.ContainsFunc(r.Comparisons, func(c Comparison) bool { return c.Baseline == point }) {
			return 0
		}
		return 1
	}
	order := rank(a) - rank(b)
	for k, key := range r.Keys {
		order = cmp.Or(order, cmp.Compare(LengthOf(key, r.Points[b].Values[k]), LengthOf(key, r.Points[a].Values[k])))
	}
	return order
}

// AllFailed reports whether no test of the point has a score, because all were failures to acquire.
func (r *Result) AllFailed(point int) bool { return r.Points[point].allFailed() }

func (p *Point) allFailed() bool {
	hasScore := func(t score.Table) bool {
		return slices.ContainsFunc(t.Scores, func(value float64) bool { return value > math.Inf(-1) })
	}
	return len(p.NotAcquired) > 0 && p.Scores != nil && !slices.ContainsFunc(p.Scores.Tables, hasScore)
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

// ShortcutAudit sums over the points how many tests a classifier's shortcut also scored exactly, and in how many
// of them the winner was the same. The share of those at the worst point is 1 if none were checked.
func (r *Result) ShortcutAudit() (checked, agreed int, worst float64) {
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
