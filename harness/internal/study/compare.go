package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

// baselinePairs sets each point against the one that has the baseline's values and is otherwise the same.
func (r *Result) baselinePairs(e *experiment.Experiment) []Comparison {
	keys := slice.Map(e.Baseline, func(entry setting.Entry[string]) string { return entry.Name })
	var pairs []Comparison
	for _, points := range r.differingOnlyIn(e, keys) {
		base := slices.IndexFunc(points, func(i int) bool { return e.Matches(&e.Points[i], e.Baseline) })
		for i, point := range points {
			if base >= 0 && i != base {
				pairs = append(pairs, Comparison{Point: point, Baseline: points[base]})
			}
		}
	}
	return pairs
}

// compare measures the pairs' differences in the headline metric, and corrects their p-values together.
// Where that metric would compare unlike tasks, it takes the fallback, if one is named.
func (r *Result) compare(ctx context.Context, pairs []Comparison, fallback string, options []metric.Options) error {
	warnings, failures := make([]string, len(pairs)), make([]error, len(pairs))
	err := parallel.For(ctx, len(pairs), func(i int) error {
		pair, name := &pairs[i], r.Metric
		system, baseline := &r.Points[pair.Point], &r.Points[pair.Baseline]
		if system.allFailed() || baseline.allFailed() {
			failures[i] = errors.New("one of the two has no result, since no test could be scored")
			return nil
		}
		if err := audit.CheckEnrolled(name, system.Summary, baseline.Summary); err != nil {
			if _, found := system.Summary.Find(fallback); !found {
				failures[i] = err
				return nil
			}
			name, warnings[i] = fallback, fmt.Sprintf("is compared with the baseline by %s: %v", fallback, err)
		}
		pair.OtherTests = !audit.SameTests(system.Scores, baseline.Scores)
		pair.Difference, failures[i] = metric.Compare(system.Scores, baseline.Scores, name, options[pair.Point])
		return nil
	})
	var uncorrected []float64
	for i, pair := range pairs {
		if failures[i] != nil {
			warnings[i] = "cannot be compared with the baseline: " + failures[i].Error()
		} else {
			r.Comparisons, uncorrected = append(r.Comparisons, pair), append(uncorrected, pair.P)
		}
		if warnings[i] != "" {
			r.Warnings = append(r.Warnings, Label(r.Keys, r.Points[pair.Point].Values)+" "+warnings[i])
		}
	}
	for i, corrected := range metric.Holm(uncorrected) {
		r.Comparisons[i].P = corrected
	}
	return err
}

const significance = 0.05

// Significant judges the difference by its corrected p-value.
func (c Comparison) Significant() bool { return c.P < significance }

// Better reports whether the point's value is better than its baseline's.
func (c Comparison) Better() bool { return loss(c.Name, c.Value) < 0 }

// NoWorse reports whether the point is shown to be no worse than its baseline by the run's margin.
// Nothing is shown of a length that was not recorded, nor against one.
func (r *Result) NoWorse(c Comparison) bool {
	unrecorded := func(point int) bool { return r.Points[point].Findings.Has(audit.NotRecorded) }
	return r.Margin > 0 && c.Worst < r.Margin && !unrecorded(c.Point) && !unrecorded(c.Baseline)
}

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
