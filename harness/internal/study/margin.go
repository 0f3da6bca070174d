package study

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
)

// NoWorse reports whether the point is shown to be no worse than its baseline by the run's margin.
func (r *Result) NoWorse(c Comparison) bool { return r.Margin > 0 && c.Worst < r.Margin }

// Shortest is the shortest length that is no worse than a baseline.
type Shortest struct {
	Baseline int
	Point    int // the baseline itself, if no shorter one is
	Key      int // that of the length
}

// ShortestLengths has one for each baseline that is compared with shorter lengths alone. They are tried from the
// longest down, until one fails, so that trying many makes a false finding no likelier.
func (r *Result) ShortestLengths() (all []Shortest) {
	if r.Margin == 0 {
		return nil
	}
	for k, key := range r.Keys {
		length := func(point int) time.Duration { return LengthOf(key, r.Points[point].Values[k]) }
		others := func(point int) []string { return slices.Delete(slices.Clone(r.Points[point].Values), k, k+1) }
		shorter := slice.Filter(r.Comparisons, func(c Comparison) bool {
			return length(c.Point) < length(c.Baseline) && slices.Equal(others(c.Point), others(c.Baseline))
		})
		for _, steps := range slice.GroupBy(shorter, func(c Comparison) int { return c.Baseline }) {
			slices.SortFunc(steps, func(a, b Comparison) int { return cmp.Compare(length(b.Point), length(a.Point)) })
			shortest := Shortest{Baseline: steps[0].Baseline, Point: steps[0].Baseline, Key: k}
			for i := 0; i < len(steps) && r.NoWorse(steps[i]); i++ {
				shortest.Point = steps[i].Point
			}
			all = append(all, shortest)
		}
	}
	return all
}

// marginSentences are for the methods paragraph.
func (r *Result) marginSentences() []string {
	if r.Margin == 0 {
		return nil
	}
	return []string{"A point was called no worse than the baseline if an upper limit of its loss, the end of the " +
		"95 % interval widened for users whom the study may have missed, lay below the margin of " +
		r.MarginText() + "."}
}

// MarginText gives the margin in the units of the headline metric.
func (r *Result) MarginText() string {
	if metric.IsPercentage(r.Metric) {
		return fmt.Sprintf("%.4g %% points", 100*r.Margin)
	}
	return fmt.Sprintf("%.4g", r.Margin)
}
