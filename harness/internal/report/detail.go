package report

import (
	"context"

	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/study"
)

// analysis is a report with what its curves and detailed tables need.
type analysis struct {
	*report
	*study.Analysis
}

// analyse gives every point its curves if each can have a colour, and otherwise only the detailed one.
func (r *report) analyse(ctx context.Context) (*analysis, error) {
	var points []int
	for point := range r.Points {
		if len(r.Points) <= chart.Colours || point == r.detail {
			points = append(points, point)
		}
	}
	found, err := r.Analyse(ctx, points, r.detail)
	return &analysis{r, found}, err
}

// whyDetail introduces the detailed point.
func (a *analysis) whyDetail() []string {
	reason := "the best of the sweep. It was chosen on the tests, so its figures flatter it."
	switch {
	case len(a.Points) == 1:
		return nil
	case a.IsSelected(a.detail):
		reason = "whose values were chosen without the tested users."
	case a.detail != a.Best:
		reason = "the best of those that keep sessions apart. It was chosen on the tests, so its figures flatter it."
	}
	return []string{"Where one point is shown, it is " + a.fullName(a.detail) + ", " + reason}
}

// detailTable starts a table about the detailed point.
func (a *analysis) detailTable(title, note string, keys int, columns ...table.Column) *table.Table {
	if len(a.Points) > 1 {
		title += ": " + a.name(a.detail)
	}
	t := a.newTable(title, keys, columns...)
	t.Note = note
	if a.optimistic(a.detail) {
		t.Note += " " + optimisticMark.Meaning
	}
	return t
}

// detailFigure is a figure of one panel about the detailed point.
func (a *analysis) detailFigure(width, height vg.Length, panel chart.Panel) *chart.Figure {
	panel.Title = a.name(a.detail)
	return &chart.Figure{Width: width, RowHeight: height, Panels: []chart.Panel{panel}, Stamps: a.stamps(a.detail)}
}

// curveLine picks what is drawn of a point's curves.
type curveLine func(study.Curves) []chart.XY

// overlay draws one series for each point that has it, or returns nil if none has.
func (a *analysis) overlay(x, y chart.Axis, style func(int) chart.Style, line curveLine) *chart.Figure {
	panel := chart.Panel{X: x, Y: y}
	points := slice.Map(a.Curves, func(c study.Curves) int { return c.Point })
	for i, c := range a.Curves {
		series := chart.Series{Name: a.nameOn(a.axes, c.Point, false), Style: style(i), Points: line(c)}
		if a.optimistic(c.Point) && !a.optimistic(points...) {
			series.Name += " (optimistic)"
		}
		if series.Points != nil {
			panel.Series = append(panel.Series, series)
		}
	}
	if panel.Series == nil {
		return nil
	}
	return &chart.Figure{
		Width: chart.Column, RowHeight: squareHeight, Panels: []chart.Panel{panel},
		LegendTitle: labelOf(a.axes), Stamps: a.stamps(points...),
	}
}

// squareHeight makes a column's panel about square.
const squareHeight = chart.Column - 24
