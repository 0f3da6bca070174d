package study

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

// Derive adds all that follows from the points' scores: their metrics, the best point, the verdicts on
// published figures, the comparisons with the baseline, and the points that select chooses.
func Derive(ctx context.Context, e *experiment.Experiment, run *Result) error {
	if err := run.describe(e); err != nil {
		return err
	}
	err := parallel.For(ctx, len(run.Points), func(i int) (err error) {
		analysis := metric.Analyse(run.Points[i].Scores)
		run.Points[i].Summary, err = analysis.SummaryContext(ctx, e.Points[i].Metrics)
		if len(run.Points) == 1 && len(e.Published.Figures) == 0 { // no other analysis follows
			run.Points[i].kept = analysis
		}
		return err
	})
	if err != nil {
		return err
	}
	run.Warnings = gatherWarnings(e, run)
	run.chooseHeadline(e.Points[0].Metrics.Headline)
	checkPublished(e, run)
	if err := run.addImportance(ctx, e); err != nil {
		return err
	}
	options := slice.Map(e.Points, func(p experiment.Point) metric.Options { return p.Metrics })
	if err := run.compare(ctx, run.baselinePairs(e), metric.EER, options); err != nil {
		return err
	}
	if err := addSelected(ctx, e, run); err != nil {
		return err
	}
	run.Methods = run.methods(e)
	return nil
}

// describe copies what the result says of its experiment.
func (r *Result) describe(e *experiment.Experiment) (err error) {
	r.Name, r.Title, r.Keys, r.Version = e.Name, e.Title, e.Keys, cmp.Or(r.Version, store.Version())
	r.Options, r.Layout, r.Source = e.Points[0].Metrics, e.Plot, e.Published.Source
	r.Experiment, r.Margin = e.Resolved.YAML(), e.Margin
	r.Setups = slice.Map(e.Points, func(p experiment.Point) json.RawMessage { return []byte(setting.Key(p.Setup)) })
	for i, earlier := range e.Repeats {
		if i < len(r.Data) && earlier.Digest != r.Data[i].Digest {
			r.ChangedData = append(r.ChangedData, r.Data[i].Name)
		}
	}
	r.Resolved, err = json.Marshal(e.Resolved)
	return err
}

// chooseHeadline takes the metric that was asked for, or else the first usual one that every point has.
func (r *Result) chooseHeadline(asked string) {
	everyPointHas := func(name string) bool {
		return !slices.ContainsFunc(r.Points, func(point Point) bool {
			_, found := point.Summary.Find(name)
			return !found
		})
	}
	if asked != "" && !everyPointHas(asked) {
		r.Warnings = append(r.Warnings,
			fmt.Sprintf("metrics.headline: the trials do not give %s at every point", asked))
	}
	r.Metric = metric.Accuracy
	names := []string{asked, metric.OpenSetEER, metric.Accuracy, metric.MeanUserEER, metric.EER}
	if i := slices.IndexFunc(names, everyPointHas); i >= 0 {
		r.Metric = names[i]
	}
}

// AllPoints lists the indices of the points.
func (r *Result) AllPoints() []int {
	all := make([]int, len(r.Points))
	for i := range all {
		all[i] = i
	}
	return all
}

// differingOnlyIn groups the experiment's points that agree in all but those keys.
func (r *Result) differingOnlyIn(e *experiment.Experiment, keys []string) [][]int {
	return slice.GroupBy(r.AllPoints()[:len(e.Points)], func(i int) string {
		return strings.Join(withSelected(e, i, keys), "\x00")
	})
}

// withSelected returns a point's values, with [Selected] for those keys.
func withSelected(e *experiment.Experiment, point int, keys []string) []string {
	values := slices.Clone(e.Points[point].Values)
	for _, key := range keys {
		values[slices.Index(e.Keys, key)] = Selected
	}
	return values
}

// Label names a sweep point.
func Label(keys, values []string) string {
	pairs := make([]string, len(keys))
	for i, key := range keys {
		pairs[i] = key + "=" + values[i]
	}
	return strings.Join(pairs, " ")
}
