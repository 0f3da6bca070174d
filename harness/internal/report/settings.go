package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"

	"earmark/harness/experiment"
	"earmark/harness/internal/report/chart"
)

func (r *report) allPoints() []int {
	points := make([]int, len(r.Points))
	for i := range points {
		points[i] = i
	}
	return points
}

// pointsOf returns the points that the settings ask a figure to show, or else the usual ones.
func (r *report) pointsOf(figure string, usual []int) []int {
	return r.Picked(r.Layout.For(figure).Points, usual)
}

// restyled returns a copy of the figure that follows its settings.
func restyled(figure chart.Figure, s experiment.Drawing) *chart.Figure {
	figure.Panels = slices.Clone(figure.Panels)
	narrowed := s.Width > 0 && vg.Length(s.Width) < 0.75*figure.Width
	if narrowed || s.XLimits != nil || s.YLimits != nil {
		dropZoom(&figure)
	}
	figure.Width = cmp.Or(vg.Length(s.Width), figure.Width)
	figure.Height, figure.FontSize = vg.Length(s.Height), vg.Length(s.FontSize)
	if narrowed && !figure.Shared {
		figure.Columns = 1
	}
	replace(&figure.LegendTitle, s.LegendTitle)
	if len(figure.Panels) == 1 {
		replace(&figure.Panels[0].Title, s.Title)
	} else {
		replace(&figure.Title, s.Title)
	}
	for i := range figure.Panels {
		panel := &figure.Panels[i]
		if i < len(s.PanelTitles) {
			panel.Title = s.PanelTitles[i]
		}
		replace(&panel.X.Label, s.XLabel)
		replace(&panel.Y.Label, s.YLabel)
		if panel.Heat == nil { // which fills its panel, whatever the axes say
			limit(&panel.X, s.XLimits)
			limit(&panel.Y, s.YLimits)
		}
	}
	return &figure
}

// dropZoom leaves a curve and its enlarged corner as one panel.
func dropZoom(figure *chart.Figure) {
	if len(figure.Panels) == 2 && figure.Panels[1].Zoom {
		figure.Width, figure.Panels = chart.Column, figure.Panels[:1]
		figure.Panels[0].Title = ""
	}
}

func replace(text, with *string) {
	if with != nil {
		*text = *with
	}
}

func limit(axis *chart.Axis, limits []float64) {
	if limits == nil {
		return
	}
	axis.Min, axis.Max = limits[0], limits[1]
	if axis.Scale == chart.Log && axis.Min <= 0 {
		axis.Scale = chart.Linear
	}
}
