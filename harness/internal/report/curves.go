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

// curveOf has the figures with a curve for each point. A curve has no points where the scores give none.
var curveOf = map[string]func(a *metric.Analysis, band bool) chart.Series{
	"roc-open-set": func(a *metric.Analysis, band bool) chart.Series {
		return trace(a.OpenSetROC(), acceptances, band)
	},
	"roc": func(a *metric.Analysis, band bool) chart.Series { return trace(a.ROC(), acceptances, band) },
	"det": func(a *metric.Analysis, band bool) chart.Series { return trace(a.ROC(), mistakes, band) },
	"cmc": func(a *metric.Analysis, _ bool) (line chart.Series) {
		for i, rate := range a.CMC() {
			line.Add(float64(i+1), 100*rate)
		}
		return line
	},
}

func acceptances(p metric.OperatingPoint) chart.XY {
	return chart.XY{X: 100 * p.FAR, Y: 100 * (1 - p.FRR)}
}

func mistakes(p metric.OperatingPoint) chart.XY { return chart.XY{X: 100 * p.FAR, Y: 100 * p.FRR} }

func trace(roc *metric.ROC, place func(metric.OperatingPoint) chart.XY, band bool) (curve chart.Series) {
	if roc == nil {
		return curve
	}
	curve.Points = slice.Map(roc.Points(metric.PlotStep), place)
	if !band {
		return curve
	}
	curve.Band = &chart.Series{}
	for _, b := range roc.Band() {
		at := func(frr float64) chart.XY { return place(metric.OperatingPoint{FAR: b.FAR, FRR: frr}) }
		low, high := at(b.FRR.Low).Y, at(b.FRR.High).Y
		curve.Band.Points = append(curve.Band.Points, at(b.FRR.Value))
		curve.Band.Bars = append(curve.Band.Bars, [2]float64{min(low, high), max(low, high)})
	}
	return curve
}

// hasBand reports whether a figure shades an interval around a point's curve.
func (r *report) hasBand(figure string, point int) bool {
	band := r.Layout.For(figure).Band
	return band != nil && *band && slices.Contains(r.curvePoints(figure), point)
}

// overlayROCs gives each curve's EER in the legend.
func (r *report) overlayROCs(e *exhibit, eer string, x, y chart.Axis) *exhibit {
	curves := r.curves[e.Name]
	if slices.ContainsFunc(curves, func(curve chart.Series) bool { return curve.Band != nil }) {
		e.Caption += " A band holds the 95 % confidence interval at each false acceptance rate."
	}
	for point := range curves {
		curves[point].Aside = "EER " + percent(r.estimate(point, eer).Value) + " %"
	}
	return r.overlay(e, eer, x, y, chart.Curve, curves)
}

// overlay draws curves that rest on the same trials as the named metric. It returns nil if no point has one.
// Points that are too many for one panel are shared out.
func (r *report) overlay(
	e *exhibit, name string, x, y chart.Axis, style func(int) chart.Style, curves []chart.Series,
) *exhibit {
	points := slices.DeleteFunc(r.curvePoints(e.Name), func(point int) bool { return curves[point].Points == nil })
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
				curve := curves[point]
				curve.Name = lineName(point) + r.optimisticSuffix(name, []int{point}, points)
				curve.Style = style(slices.Index(names, lineName(point)))
				if len(part) < len(points) { // the panels share a legend
					curve.Aside = ""
				}
				panel.Series = append(panel.Series, curve)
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
