package report

import (
	"context"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// analysis is a report with what its curves and detailed tables need.
type analysis struct {
	*report
	detailed        *metric.Analysis // of the point that is shown in detail
	users, sessions []metric.Errors  // at that point
	folds, labels   []study.Subset
	curves          map[string][][]chart.XY // by figure and point; nil for one that is not drawn
}

func (r *report) analyse(ctx context.Context) (a *analysis, err error) {
	a = &analysis{report: r, curves: map[string][][]chart.XY{}}
	if a.labels, err = r.Breakdowns(ctx); err != nil {
		return nil, err
	}
	// The folds come first, so that their sorted trials are freed before those of the detailed point are made.
	if a.folds, err = r.Folds(ctx, r.upTo(chart.Colours), r.headlineMetrics()); err != nil {
		return nil, err
	}
	a.detailed = r.Points[r.detail].Analyse()
	tasks := []func(){func() { a.users = a.detailed.ByUser() }, func() { a.sessions = a.detailed.BySession() }}
	var points []int
	for figure := range curveOf {
		points, a.curves[figure] = append(points, r.curvePoints(figure)...), make([][]chart.XY, len(r.Points))
	}
	for _, point := range slice.Distinct(points) {
		tasks = append(tasks, func() {
			scores := a.scoresAt(point)
			for figure, curve := range curveOf {
				a.curves[figure][point] = curve(scores)
			}
		})
	}
	return a, parallel.For(ctx, len(tasks), func(i int) error {
		tasks[i]()
		return nil
	})
}

func (a *analysis) scoresAt(point int) *metric.Analysis {
	if point == a.detail {
		return a.detailed
	}
	return a.Points[point].Analyse()
}

// whyDetail introduces the detailed point.
func (a *analysis) whyDetail() string {
	if len(a.Points) == 1 {
		return ""
	}
	text := "Tables and figures that show a single sweep point use " + a.fullName(a.detail) + "."
	switch {
	case a.IsSelected(a.detail):
		text += " Its values were chosen without the tested users."
	case a.IsBestSystem(a.detail):
		text += " This system had the best test results under these conditions, so they are optimistic."
	}
	text += " The setting plot.detail picks another."
	if len(a.Points) > mostCurves {
		text += " The setting plot.points draws the curves of more points."
	}
	return text
}

// listDetail starts a table about the trials behind a metric at the detailed point.
func listDetail[T any](a *analysis, title, name string, items []T) *listing[T] {
	if len(a.Points) > 1 {
		title += ": " + a.name(a.detail)
	}
	t := list(a.report, title, items)
	t.Marks = a.findingMarks(name, a.detail)
	return t
}

// detailFigure is a square figure about the trials behind a metric at one point.
func (a *analysis) detailFigure(point int, name string, panel chart.Panel) *chart.Figure {
	panel.Title = a.name(point)
	return &chart.Figure{Width: chart.Column, Panels: []chart.Panel{panel}, Stamps: a.stamps(name, point)}
}
