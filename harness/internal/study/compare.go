package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/metric"
)

// baselinePairs sets each point against the one that has the baseline's values and is otherwise the same.
func baselinePairs(e *experiment.Experiment) []Comparison {
	var keys []string
	for _, entry := range e.Baseline {
		keys = append(keys, entry.Name)
	}
	var pairs []Comparison
	for _, points := range differingOnlyIn(e, keys) {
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
func compare(ctx context.Context, run *Result, pairs []Comparison, options func(point int) metric.Options) error {
	failures := make([]error, len(pairs))
	err := parallel.For(ctx, len(pairs), func(i int) error {
		pair := &pairs[i]
		if run.AllFailed(pair.Point) || run.AllFailed(pair.Baseline) {
			failures[i] = errors.New("one of the two has no result, since no test could be scored")
			return nil
		}
		system, baseline := run.Points[pair.Point].Scores, run.Points[pair.Baseline].Scores
		pair.Difference, failures[i] = metric.Compare(system, baseline, run.Metric, options(pair.Point))
		return nil
	})
	var uncorrected []float64
	for i, pair := range pairs {
		if failures[i] != nil {
			run.Warnings = append(run.Warnings, fmt.Sprintf("%s cannot be compared with the baseline: %v",
				Label(run.Keys, run.Points[pair.Point].Values), failures[i]))
			continue
		}
		run.Comparisons = append(run.Comparisons, pair)
		uncorrected = append(uncorrected, pair.P)
	}
	for i, corrected := range metric.Holm(uncorrected) {
		run.Comparisons[i].P = corrected
	}
	return err
}
