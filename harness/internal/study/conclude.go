package study

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
	"earmark/harness/metric"
)

// Conclude adds what spans the points: the best, the comparisons, the verdicts and the fair choices.
func Conclude(ctx context.Context, e *experiment.Experiment, run *Result, simulated func(point int) bool) error {
	run.Metric = headline(e, run)
	run.Best = best(run.Metric, indices(run.Points), func(i int) (float64, bool) {
		estimate, ok := run.Points[i].Summary.Find(run.Metric)
		return estimate.Value, ok
	})
	publish(e, run, simulated)
	if err := compare(ctx, e, run); err != nil {
		return err
	}
	return choose(ctx, e, run)
}

// headline is the metric that was asked for or, failing that, the most telling that every point has.
func headline(e *experiment.Experiment, run *Result) string {
	asked := e.Points[0].Metrics.Headline
	for _, name := range []string{asked, "open_set_eer", "accuracy", "mean_user_eer", "eer"} {
		lacks := func(point Point) bool { _, ok := point.Summary.Find(name); return !ok }
		if !slices.ContainsFunc(run.Points, lacks) {
			return name
		} else if name != "" && name == asked {
			run.Warnings = append(run.Warnings, fmt.Sprintf("metrics.headline: the trials do not give %s at every point", asked))
		}
	}
	return "accuracy"
}

func indices[T any](items []T) []int {
	all := make([]int, len(items))
	for i := range all {
		all[i] = i
	}
	return all
}

// best returns the first of the candidates that has the best value of the metric.
func best(name string, candidates []int, value func(int) (float64, bool)) int {
	winner, least := candidates[0], math.Inf(1)
	for _, i := range candidates {
		loss, ok := value(i)
		if metric.LargerIsBetter(name) {
			loss = -loss
		}
		if ok && loss < least {
			winner, least = i, loss
		}
	}
	return winner
}

// alike groups the points that differ only in those keys.
func alike(e *experiment.Experiment, keys []string) [][]int {
	return slice.GroupBy(indices(e.Points), func(i int) string { return strings.Join(masked(e, i, keys), "\x00") })
}

func masked(e *experiment.Experiment, point int, keys []string) []string {
	values := slices.Clone(e.Points[point].Values)
	for _, key := range keys {
		values[slices.Index(e.Keys, key)] = Selected
	}
	return values
}

// compare sets each point against the one that has the baseline's values and is otherwise the same.
func compare(ctx context.Context, e *experiment.Experiment, run *Result) error {
	var keys []string
	for _, entry := range e.Baseline {
		keys = append(keys, entry.Name)
	}
	var pairs []Comparison
	for _, points := range alike(e, keys) {
		base := slices.IndexFunc(points, func(i int) bool { return e.Matches(&e.Points[i], e.Baseline) })
		for i, point := range points {
			if base >= 0 && i != base {
				pairs = append(pairs, Comparison{Point: point, Baseline: points[base]})
			}
		}
	}
	failures := make([]error, len(pairs))
	err := parallel.For(ctx, len(pairs), func(i int) error {
		pair := &pairs[i]
		pair.Difference, failures[i] = metric.Compare(run.Points[pair.Point].Scores, run.Points[pair.Baseline].Scores, run.Metric, e.Points[pair.Point].Metrics)
		return nil
	})
	var raw []float64
	for i, pair := range pairs {
		if failures[i] != nil {
			run.Warnings = append(run.Warnings, fmt.Sprintf("%s cannot be compared with the baseline: %v", Label(e.Keys, e.Points[pair.Point].Values), failures[i]))
		} else {
			run.Comparisons, raw = append(run.Comparisons, pair), append(raw, pair.P)
		}
	}
	for i, corrected := range metric.Holm(raw) {
		run.Comparisons[i].P = corrected
	}
	return err
}

// Label names a sweep point.
func Label(keys, values []string) string {
	pairs := make([]string, len(keys))
	for i, key := range keys {
		pairs[i] = key + "=" + values[i]
	}
	return strings.Join(pairs, " ")
}
