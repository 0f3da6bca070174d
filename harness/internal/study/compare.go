package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
