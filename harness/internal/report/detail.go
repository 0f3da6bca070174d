package report

import (
	"context"
	"slices"

	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// analysis is a report with what its curves and detailed tables need.
type analysis struct {
	*report
	*study.Analysis
}

func (r *report) analyse(ctx context.Context) (*analysis, error) {
	curves := slices.Concat(r.curvePoints("roc-open-set"), r.curvePoints("roc"), r.curvePoints("det"),
		r.curvePoints("cmc"))
	found, err := r.Analyse(ctx, study.Wanted{
		Curves: slice.Distinct(curves), Detail: r.detail,
		Folds: r.upTo(chart.Colours), FoldMetrics: r.headlineMetrics(),
	})
	return &analysis{r, found}, err
}

// detailOf returns the point that a figure of one point shows, and its analysis.
func (a *analysis) detailOf(figure string) (int, *metric.Analysis) {
	point := a.Detail(figure)
	if point == a.detail {
		return point, a.Detailed
	}
	return point, a.Points[point].Analyse()
}

// whyDetail introduces the detailed point.
func (a *analysis) whyDetail() []string {
	if len(a.Points) == 1 {
		return nil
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
	return []string{text}
}

// detailTable starts a table about the trials behind a metric at the detailed point.
func (a *analysis) detailTable(title, note, name string, keys int, columns ...table.Column) *table.Table {
	if len(a.Points) > 1 {
		title += ": " + a.name(a.detail)
	}
	t := a.newTable(title, keys, columns...)
	t.Note, t.Marks = note, a.findingMarks(name, a.detail)
	return t
}

// detailFigure is a square figure about the trials behind a metric at one point.
func (a *analysis) detailFigure(point int, name string, width vg.Length, panel chart.Panel) *chart.Figure {
	panel.Title = a.name(point)
	return &chart.Figure{Width: width, Panels: []chart.Panel{panel}, Stamps: a.stamps(name, point)}
}
