package report

import (
	"cmp"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/metric"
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

// curveOf has the figures with a curve for each point. A curve is nil where the scores give none.
var curveOf = map[string]func(*metric.Analysis) []chart.XY{
	"roc-open-set": func(a *metric.Analysis) []chart.XY { return trace(a.OpenSetROC(), acceptances) },
	"roc":          func(a *metric.Analysis) []chart.XY { return trace(a.ROC(), acceptances) },
	"det":          func(a *metric.Analysis) []chart.XY { return trace(a.ROC(), mistakes) },
	"cmc": func(a *metric.Analysis) (line []chart.XY) {
		for i, rate := range a.CMC() {
			line = append(line, chart.XY{X: float64(i + 1), Y: 100 * rate})
		}
		return line
	},
}

func acceptances(p metric.OperatingPoint) chart.XY {
	return chart.XY{X: 100 * p.FAR, Y: 100 * (1 - p.FRR)}
}

func mistakes(p metric.OperatingPoint) chart.XY { return chart.XY{X: 100 * p.FAR, Y: 100 * p.FRR} }

func trace(roc *metric.ROC, place func(metric.OperatingPoint) chart.XY) []chart.XY {
	if roc == nil {
		return nil
	}
	return slice.Map(roc.Points(metric.PlotStep), place)
}

// overlay draws curves that rest on the same trials as the named metric. It returns nil if no point has one.
// Points that are too many for one panel are shared out.
func (r *report) overlay(e *exhibit, name string, x, y chart.Axis, style func(int) chart.Style) *exhibit {
	curves := r.curves[e.Name]
	points := slices.DeleteFunc(r.curvePoints(e.Name), func(point int) bool { return curves[point] == nil })
	if len(points) == 0 {
		return nil
	}
	lines, panels := r.curveLayout(points)
	figure := &chart.Figure{Width: chart.Column, LegendTitle: labelOf(lines)}
	lineName := func(point int) string { return r.nameOn(lines, point, false) }
	names := r.namesOn(lines, points)
	for _, group := range slice.GroupBy(points, func(point int) string { return r.nameOn(panels, point, true) }) {
		parts := (len(group) + chart.Colours - 1) / chart.Colours
		for part := range slices.Chunk(group, (len(group)+parts-1)/parts) {
			panel := chart.Panel{Title: r.nameOn(panels, part[0], true), X: x, Y: y}
			for _, point := range part {
				panel.Series = append(panel.Series, chart.Series{
					Name:  lineName(point) + r.optimisticSuffix(name, []int{point}, points),
					Style: style(slices.Index(names, lineName(point))), Points: curves[point],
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
	e.Figure = figure
	return r.caution(e, points, name)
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
