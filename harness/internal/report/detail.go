package report

import (
	"context"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// analyse finds what only the page shows.
func (r *report) analyse(ctx context.Context) (err error) {
	r.curves = map[string][]chart.Series{}
	if r.labels, err = r.Breakdowns(ctx); err != nil {
		return err
	}
	// The folds come first, so that their sorted trials are freed before those of the detailed point are made.
	if r.folds, err = r.Folds(ctx, r.upTo(chart.Colours), r.headlineMetrics()); err != nil {
		return err
	}
	r.detailed = r.Points[r.detail].Analyse()
	tasks := []func(){func() { r.users = r.detailed.ByUser() }, func() { r.sessions = r.detailed.BySession() }}
	var points []int
	for figure := range curveOf {
		points, r.curves[figure] = append(points, r.curvePoints(figure)...), make([]chart.Series, len(r.Points))
	}
	for _, point := range slice.Distinct(points) {
		tasks = append(tasks, func() {
			scores := r.scoresAt(point)
			for figure, curve := range curveOf {
				r.curves[figure][point] = curve(scores, r.hasBand(figure, point))
			}
		})
	}
	return parallel.For(ctx, len(tasks), func(i int) error {
		tasks[i]()
		return nil
	})
}

func (r *report) scoresAt(point int) *metric.Analysis {
	if point == r.detail {
		return r.detailed
	}
	return r.Points[point].Analyse()
}

// whyDetail introduces the detailed point.
func (r *report) whyDetail() string {
	if len(r.Points) == 1 {
		return ""
	}
	text := "Tables and figures that show a single sweep point use " +
		study.Label(r.Keys, r.Points[r.detail].Values) + "."
	switch {
	case r.IsSelected(r.detail):
		text += " Its values were chosen without the tested users."
	case r.IsBestSystem(r.detail):
		text += " This system had the best test results under these conditions, so they are optimistic."
	}
	text += " The setting plot.detail picks another."
	if len(r.Points) > mostCurves {
		text += " The setting plot.points draws the curves of more points."
	}
	return text
}

// listDetail starts a table about the trials behind a metric at the detailed point.
func listDetail[T any](r *report, title, name string, items []T) *listing[T] {
	if len(r.Points) > 1 {
		title += ": " + r.name(r.detail)
	}
	t := list(r, title, items)
	t.Marks = r.findingMarks(name, r.detail)
	return t
}
