package report

import (
	"cmp"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
)

// mostCurves is how many points get their curves unless the settings ask for more.
const mostCurves = 64

// curvePoints returns the points whose curves a figure shows.
func (r *report) curvePoints(figure string) []int {
	return slices.DeleteFunc(r.Picked(r.Layout.For(figure).Points, r.upTo(mostCurves)), r.AllFailed)
}

// upTo returns every point if there are at most so many, and otherwise the detailed one.
func (r *report) upTo(most int) []int {
	if len(r.Points) > most {
		return []int{r.detail}
	}
	return r.AllPoints()
}

// curveFigure describes a figure that has a curve for each point.
type curveFigure struct {
	name, metric string // the metric is one that rests on the same trials
	x, y         chart.Axis
	style        func(int) chart.Style
	line         func(study.Curves) []chart.XY
}

// overlay returns nil if no point has such a curve. Points that are too many for one panel are shared out.
func (a *analysis) overlay(c curveFigure) *chart.Figure {
	points := slices.DeleteFunc(a.curvePoints(c.name), func(point int) bool { return c.line(a.Curves[point]) == nil })
	if len(points) == 0 {
		return nil
	}
	lines, panels := a.curveLayout(points)
	figure := &chart.Figure{Width: chart.Column, LegendTitle: labelOf(lines), Stamps: a.stamps(c.metric, points...)}
	lineName := func(point int) string { return a.nameOn(lines, point, false) }
	names := slice.Distinct(slice.Map(points, lineName))
	for _, group := range slice.GroupBy(points, func(point int) string { return a.nameOn(panels, point, true) }) {
		parts := (len(group) + chart.Colours - 1) / chart.Colours
		for part := range slices.Chunk(group, (len(group)+parts-1)/parts) {
			panel := chart.Panel{Title: a.nameOn(panels, part[0], true), X: c.x, Y: c.y}
			for _, point := range part {
				panel.Series = append(panel.Series, chart.Series{
					Name:  lineName(point) + a.optimisticSuffix(c.metric, []int{point}, points),
					Style: c.style(slices.Index(names, lineName(point))), Points: c.line(a.Curves[point]),
				})
			}
			figure.Panels = append(figure.Panels, panel)
		}
	}
	if len(figure.Panels) > 1 {
		figure.Width, figure.Shared, figure.Columns = chart.Page, true, panelColumns(len(figure.Panels), panels)
		rows := (len(figure.Panels) + figure.Columns - 1) / figure.Columns
		if rows > figure.Columns { // square panels would outgrow a page
			figure.RowHeight = chart.GridRowHeight(min(rows, 5))
		}
	}
	return figure
}

// panelColumns gives each value of the last of several axes a column, where n panels make a full grid of them.
func panelColumns(n int, axes []axis) int {
	if len(axes) > 1 && n == cells(axes) {
		if columns := len(axes[len(axes)-1].values); columns <= 5 && n <= 5*columns {
			return columns
		}
	}
	return min(chart.GridColumns(n), 4)
}

// curveLayout gives the lines all the axes on which the points differ, if they are few. Otherwise the
// lines get the axis that plot.lines names, or the one with most values, and the panels the rest.
func (r *report) curveLayout(points []int) (lines, panels []axis) {
	axes := r.axesAmong(points)
	if len(points) <= mostLines {
		return axes, nil
	}
	line := slices.MaxFunc(axes, func(a, b axis) int { return cmp.Compare(len(a.values), len(b.values)) })
	if i := slices.IndexFunc(axes, func(a axis) bool { return a.key == r.Layout.Lines }); i >= 0 {
		line = axes[i]
	}
	return []axis{line}, slice.Filter(axes, func(a axis) bool { return a.key != line.key })
}

// addGuide puts a grey line beneath the curves of every panel.
func addGuide(figure *chart.Figure, name string, from, to chart.XY) {
	guide := chart.Series{Name: name, Style: chart.Reference, Points: []chart.XY{from, to}}
	for i := range figure.Panels {
		figure.Panels[i].Series = slices.Insert(figure.Panels[i].Series, 0, guide)
	}
}
