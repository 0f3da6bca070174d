package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot/vg"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

const (
	bestName = "best system on the test data"
	// mostRings is how many best systems, one for each of the conditions, a plot can mark without hiding its lines.
	mostRings = 4
)

// sweep draws the points of a run against its keys.
type sweep struct {
	*report
	layout
	columns []axis      // x, or every axis in a leaderboard
	scale   *chart.Axis // nil if x holds names
	joined  bool        // x has an order, so lines join the points
	points  []int       // those that have a place in the plot
}

func (r *report) sweeps() []*exhibit {
	metrics := r.headlineMetrics()
	if len(r.axes) == 0 || len(metrics) == 0 {
		return nil
	}
	plot, together := r.newSweep("sweep"), metrics
	if len(plot.panels) > 0 || plot.heat {
		together = metrics[:1]
	}
	figures := []*exhibit{plot.exhibit("sweep", together...)}
	for _, name := range slice.Distinct(slices.Concat(metrics, r.metrics())) {
		file := sweepFigure(name)
		named := func(figure setting.Entry[experiment.Drawing]) bool { return figure.Name == file }
		if slices.Contains(metrics[len(together):], name) || slices.ContainsFunc(r.Layout.Figures, named) {
			figures = append(figures, r.newSweep(file).exhibit(file, name))
		}
	}
	return append(figures, r.furtherMetrics(everyMetric))
}

// sweepFigure names the figure that shows one metric alone.
func sweepFigure(metric string) string { return fileName(experiment.SweepOf + metric) }

// newSweep lays out the points that a figure shows.
func (r *report) newSweep(figure string) sweep {
	shown := r.Picked(r.Layout.For(figure).Points, r.order)
	points := slice.Filter(r.order, func(point int) bool { return slices.Contains(shown, point) })
	axes := r.axesAmong(points)
	s := sweep{report: r, points: points, columns: axes}
	if r.Layout.Leaderboard {
		return s
	}
	s.layout = layOut(axes, r.Layout)
	s.columns = []axis{s.x}
	if !s.heat {
		s.scale = s.x.scale()
	}
	s.joined = s.scale != nil
	if !s.heat && slices.ContainsFunc(s.x.values, s.x.isUncut) { // evenly spaced, since the whole take has no number
		length := func(point int) time.Duration { return study.LengthOf(s.x.key, r.Points[point].Values[s.x.column]) }
		slices.SortStableFunc(s.points, func(a, b int) int { return cmp.Compare(length(a), length(b)) })
		s.joined = true
	}
	if s.scale != nil {
		noNumber := func(point int) bool { return r.Points[point].Values[s.x.column] == study.Selected }
		s.points = slices.DeleteFunc(points, noNumber)
	}
	return s
}

// exhibit has a panel for each of several metrics, or for each of one metric's groups.
func (s sweep) exhibit(file string, metrics ...string) *exhibit {
	if len(s.points) == 0 {
		return nil
	}
	figure := &chart.Figure{Width: chart.Page, Shared: len(s.panels) > 0, LegendTitle: labelOf(s.lines)}
	title := func(point int) string { return s.nameOn(s.panels, point, true) }
	for _, name := range metrics {
		for _, points := range slice.GroupBy(s.points, title) {
			panel := s.panel(name, points)
			panel.Title = title(points[0]) + s.optimisticSuffix(name, points, s.points)
			figure.Panels = append(figure.Panels, panel)
		}
	}
	if failed := slice.Filter(s.points, s.AllFailed); len(failed) > 0 {
		figure.Stamps = append(figure.Stamps, "no test could be scored: "+wording.Listed(slice.Map(failed, s.name), 2))
	}
	s.size(figure)
	caption := "Bars are 95 % intervals."
	if s.heat {
		caption = "Darker is higher. The headline table has the intervals."
	}
	heading := "Leaderboard"
	if !s.Layout.Leaderboard {
		heading = capitalised(wording.And(slice.Map(metrics, inSentence))) + " by " + s.x.label
	}
	return s.caution(&exhibit{Name: file, Title: heading, Caption: caption, Figure: figure}, s.points, metrics...)
}

// size puts up to three metrics in one row, and lets a panel grow with the names down its side.
func (s sweep) size(figure *chart.Figure) {
	figure.RowHeight = 160
	if len(figure.Panels) > 3 {
		figure.Columns = 2
	}
	if figure.Shared {
		figure.Columns = panelColumns(len(figure.Panels), s.panels)
		figure.RowHeight = chart.GridRowHeight(figure.Columns)
	}
	if names := vg.Length(len(figure.Panels[0].Y.Names)); names > 0 {
		const axis, roomyUpTo, tightRow = 36, 300, 9
		row := vg.Length(14)
		if !s.heat {
			row += 7 * vg.Length(cells(s.lines)-1)
		}
		figure.RowHeight = axis + min(row*names, max(tightRow*min(names, mostUsers), roomyUpTo))
	}
}

// panel marks each optimistic point, unless its title or the figure's stamp does so for all.
func (s sweep) panel(name string, points []int) chart.Panel {
	if s.heat {
		return s.heatMap(name, points)
	}
	x := chart.Axis{Label: headingOf(s.columns), Names: s.namesOn(s.columns, s.points)}
	position := func(point int) float64 { return float64(slices.Index(x.Names, s.nameOn(s.columns, point, false))) }
	if s.scale != nil {
		x, position = *s.scale, func(point int) float64 {
			number, _, _ := quantity(s.Points[point].Values[s.x.column])
			return number
		}
	}
	panel := chart.Panel{X: x, Y: chart.Axis{Label: head(name)}}
	sideways := !s.joined && (s.Layout.Leaderboard || s.Layout.X != s.x.key) // names read best down the side
	if sideways {
		panel.X, panel.Y = panel.Y, panel.X
	}
	lines := s.namesOn(s.lines, s.points)
	var marks []chart.Series
	ringed := name == s.Metric && len(slice.Filter(s.points, s.IsBestSystem)) <= mostRings
	slices.SortStableFunc(points, func(a, b int) int { return cmp.Compare(position(a), position(b)) })
	for i, line := range lines {
		series := chart.Series{Name: line, Style: chart.Dotted(i), Labels: []chart.Label{{Head: "optimistic"}}}
		series.Shift.X = dodge(i, len(lines))
		if !s.joined {
			series.Style, series.Shift.X = chart.Dots(i), 3.5*series.Shift.X
		}
		if sideways {
			series.Shift = vg.Point{Y: -series.Shift.X}
		}
		for _, point := range slice.Filter(points, func(p int) bool { return s.nameOn(s.lines, p, false) == line }) {
			e, optimistic := s.estimate(point, name), s.optimistic(name, point)
			at := chart.XY{X: position(point), Y: inUnits(name, e.Value)}
			if sideways {
				at.X, at.Y = at.Y, at.X
			}
			series.Points = append(series.Points, at)
			series.Bars = append(series.Bars, [2]float64{inUnits(name, e.Low), inUnits(name, e.High)})
			series.Labels[0].Values = append(series.Labels[0].Values, strconv.FormatBool(optimistic))
			if ringed && s.IsBestSystem(point) {
				marks = append(marks, mark(bestName, chart.Circled, at, series.Shift))
			}
			if optimistic && !s.optimistic(name, points...) {
				marks = append(marks, mark("optimistic", chart.Flagged, at, series.Shift))
			}
		}
		panel.Series = append(panel.Series, series)
	}
	panel.Series = append(panel.Series, marks...)
	return panel
}

func (s sweep) heatMap(name string, points []int) chart.Panel {
	columns, rows := s.namesOn(s.columns, s.points), s.namesOn(s.lines, s.points)
	heat := &chart.Heat{Min: math.Inf(1), Max: math.Inf(-1), Label: head(name), Palette: chart.Sequential}
	panel := chart.Panel{
		X:    chart.Axis{Label: s.x.heading(), Names: columns},
		Y:    chart.Axis{Label: headingOf(s.lines), Names: rows},
		Heat: heat,
	}
	for range rows {
		heat.Rows = append(heat.Rows, slices.Repeat([]float64{math.NaN()}, len(columns)))
		heat.Texts = append(heat.Texts, make([]string, len(columns)))
		heat.Optimistic = append(heat.Optimistic, make([]bool, len(columns)))
	}
	for _, point := range s.points {
		e := s.estimate(point, name)
		value := inUnits(name, e.Value)
		if math.IsNaN(value) {
			continue
		}
		heat.Min, heat.Max = min(heat.Min, value), max(heat.Max, value)
		if !slices.Contains(points, point) {
			continue
		}
		row := slices.Index(rows, s.nameOn(s.lines, point, false))
		column := slices.Index(columns, s.nameOn(s.columns, point, false))
		heat.Rows[row][column], heat.Texts[row][column] = value, measured(e).Value
		heat.Optimistic[row][column] = s.optimistic(name, point)
		if s.optimistic(name, point) && !s.optimistic(name, points...) {
			cell := chart.XY{X: float64(column) + 0.36, Y: float64(row)} // beside its number
			panel.Series = append(panel.Series, mark("optimistic", chart.Flagged, cell, vg.Point{}))
		}
		if name == s.Metric && s.IsBestSystem(point) {
			panel.Series = append(panel.Series, frame(float64(column), float64(row)))
		}
	}
	return panel
}

// dodge sets the i-th of n lines aside, so that their error bars do not cover each other.
func dodge(i, n int) vg.Length { return (vg.Length(i) - vg.Length(n-1)/2) * min(2, 8/vg.Length(n)) }

func mark(name string, style chart.Style, at chart.XY, shift vg.Point) chart.Series {
	return chart.Series{Name: name, Style: style, Points: []chart.XY{at}, Shift: shift}
}

// frame outlines a heat map's cell.
func frame(x, y float64) chart.Series {
	series := chart.Series{Name: bestName, Style: chart.Framed}
	for _, corner := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}} {
		series.Add(x+corner[0]/2, y+corner[1]/2)
	}
	return series
}
