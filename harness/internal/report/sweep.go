package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/study"
)

const bestName = "best, chosen on the tests"

// sweep draws the points of a run against its keys.
type sweep struct {
	*report
	layout
	scale  *chart.Axis // nil if x holds names
	points []int       // those that have a place in the plot
}

// subset is the points that share their values on some axes.
type subset struct {
	name   string
	points []int
}

func (r *report) sweepSection() section {
	s := section{ID: "sweep", Title: "The sweep"}
	if len(r.axes) == 0 {
		return s
	}
	plot := sweep{report: r, layout: layOut(r.axes, r.Layout)}
	if !plot.heat {
		plot.scale = plot.x.scale()
	}
	for i, point := range r.Points {
		if plot.scale == nil || point.Values[plot.x.column] != study.Selected {
			plot.points = append(plot.points, i)
		}
	}
	metrics := r.headlineMetrics()
	if len(plot.panels) == 0 && !plot.heat && len(metrics) > 0 {
		s.add(plot.exhibit("sweep", metrics...))
	} else {
		for i, name := range metrics {
			file := "sweep"
			if i > 0 {
				file += "-" + strings.ReplaceAll(name, "_", "-")
			}
			s.add(plot.exhibit(file, name))
		}
	}
	s.add(r.otherMetrics())
	return s
}

// groups keeps the sweep's order, and names a group as optimistic if only some points are.
func (s sweep) groups(axes []axis, labelled bool) []subset {
	var groups []subset
	nameOf := func(point int) string { return s.nameOn(axes, point, labelled) }
	for _, points := range slice.GroupBy(s.points, nameOf) {
		name := nameOf(points[0])
		if s.optimistic(points...) && !s.optimistic(s.points...) {
			name += " (optimistic)"
		}
		groups = append(groups, subset{name, points})
	}
	return groups
}

// optimistic reports whether all the points are.
func (r *report) optimistic(points ...int) bool {
	return !slices.ContainsFunc(points, func(point int) bool { return !r.Points[point].Optimistic })
}

// stamps cautions against a figure that shows only random splits.
func (r *report) stamps(points ...int) []string {
	if r.optimistic(points...) {
		return []string{optimisticStamp}
	}
	return nil
}

// exhibit has a panel for each of several metrics, or for each of one metric's groups.
func (s sweep) exhibit(file string, metrics ...string) *exhibit {
	figure := &chart.Figure{
		Width: chart.Page, Shared: len(s.panels) > 0, LegendTitle: labelOf(s.lines), Stamps: s.stamps(s.points...),
	}
	var titles []string
	for _, name := range metrics {
		titles = append(titles, inSentence(name))
		for _, g := range s.groups(s.panels, true) {
			panel := s.panel(name, g.points)
			panel.Title = g.name
			figure.Panels = append(figure.Panels, panel)
		}
	}
	s.size(figure)
	caption := "Bars are 95 % intervals."
	if s.heat {
		caption = "Darker is higher. The headline table has the intervals."
	}
	heading := fmt.Sprintf("%s by %s", capitalised(strings.Join(titles, " and ")), s.x.label)
	heading = strings.Replace(heading, " and ", ", ", max(len(titles)-2, 0))
	return &exhibit{Name: file, Title: heading, Caption: caption, Figure: figure}
}

// size puts several metrics in one row, and lets a panel grow with the names down its side.
func (s sweep) size(figure *chart.Figure) {
	figure.RowHeight = 160
	if figure.Shared {
		figure.Columns = chart.GridColumns(len(figure.Panels))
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

func (s sweep) panel(name string, points []int) chart.Panel {
	if s.heat {
		return s.heatMap(name, points)
	}
	columns := s.groups([]axis{s.x}, false)
	panel := chart.Panel{X: chart.Axis{Label: s.x.heading(), Names: namesOf(columns)}, Y: chart.Axis{Label: head(name)}}
	if s.scale != nil {
		panel.X = *s.scale
	}
	lines := s.groups(s.lines, false)
	var rings []chart.Series
	for i, line := range lines {
		series := chart.Series{Name: line.name, Style: chart.Dotted(i)}
		series.Shift.X = (vg.Length(i) - vg.Length(len(lines)-1)/2) * min(2, 8/vg.Length(len(lines)))
		if s.scale == nil {
			series.Style, series.Shift.X = chart.Dots(i), 3.5*series.Shift.X
		}
		for _, point := range line.points {
			if !slices.Contains(points, point) {
				continue
			}
			x, e := s.position(columns, point), s.estimate(point, name)
			at := func(value float64) chart.XY { return chart.XY{X: x, Y: inUnits(name, value)} }
			series.Points = append(series.Points, at(e.Value))
			series.Bars = append(series.Bars, [2]chart.XY{at(e.Low), at(e.High)})
			if point == s.Best && name == s.Metric {
				rings = append(rings, ring(at(e.Value), series.Shift))
			}
		}
		slices.SortStableFunc(series.Points, func(a, b chart.XY) int { return cmp.Compare(a.X, b.X) })
		panel.Series = append(panel.Series, series)
	}
	panel.Series = append(panel.Series, rings...)
	if s.scale == nil && s.Layout.X != s.x.key { // names read best down the side
		panel.X.Label = ""
		panel.Transpose()
	}
	return panel
}

func (s sweep) position(columns []subset, point int) float64 {
	if s.scale == nil {
		return float64(indexOf(columns, point))
	}
	number, _, _ := quantity(s.Points[point].Values[s.x.column])
	return number
}

func (s sweep) heatMap(name string, points []int) chart.Panel {
	columns, rows := s.groups([]axis{s.x}, false), s.groups(s.lines, false)
	heat := &chart.Heat{Min: math.Inf(1), Max: math.Inf(-1), Label: head(name), Palette: chart.Sequential}
	panel := chart.Panel{
		X:    chart.Axis{Label: s.x.heading(), Names: namesOf(columns)},
		Y:    chart.Axis{Label: labelOf(s.lines), Names: namesOf(rows)},
		Heat: heat,
	}
	for range rows {
		heat.Rows = append(heat.Rows, slices.Repeat([]float64{math.NaN()}, len(columns)))
		heat.Texts = append(heat.Texts, make([]string, len(columns)))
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
		row, column := indexOf(rows, point), indexOf(columns, point)
		heat.Rows[row][column], heat.Texts[row][column] = value, measured(e).Value
		if point == s.Best && name == s.Metric {
			panel.Series = append(panel.Series, frame(float64(column), float64(row)))
		}
	}
	return panel
}

func ring(at chart.XY, shift vg.Point) chart.Series {
	return chart.Series{Name: bestName, Style: chart.Circled, Points: []chart.XY{at}, Shift: shift}
}

// frame outlines a heat map's cell.
func frame(x, y float64) chart.Series {
	series := chart.Series{Name: bestName, Style: chart.Framed}
	for _, corner := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}} {
		series.Add(x+corner[0]/2, y+corner[1]/2)
	}
	return series
}

func indexOf(groups []subset, point int) int {
	return slices.IndexFunc(groups, func(g subset) bool { return slices.Contains(g.points, point) })
}

func namesOf(groups []subset) []string {
	return slice.Map(groups, func(g subset) string { return g.name })
}
