package report

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

// restyling is a copy of a figure that is being made to follow its settings.
type restyling struct {
	chart.Figure
	name    string
	ignored []study.Ignored
}

func restyle(name string, figure chart.Figure, s experiment.Drawing) *restyling {
	f := &restyling{Figure: figure, name: name}
	f.Panels = slices.Clone(f.Panels)
	for i := range f.Panels {
		f.Panels[i].Series = slices.Clone(f.Panels[i].Series)
		if len(s.Colours) > 0 {
			f.Panels[i].Recolour(slice.Map(s.Colours, func(c experiment.Colour) color.NRGBA { return color.NRGBA(c) }))
		}
	}
	f.resize(s)
	f.retitle(s)
	f.renameEntries(s.LegendLabels)
	f.changeAxis("x", s.XLabel, s.XLimits)
	f.changeAxis("y", s.YLabel, s.YLimits)
	f.Serif, f.Legend = s.Font == "serif", s.Legend
	if s.Optimistic == "caption" {
		f.Stamps = slice.Filter(f.Stamps, func(stamp string) bool { return !strings.HasPrefix(stamp, "optimistic") })
	}
	return f
}

func (f *restyling) ignore(key, format string, args ...any) {
	key = "plot.figures." + f.name + "." + key
	f.ignored = append(f.ignored, study.Ignored{Key: key, Why: fmt.Sprintf(format, args...)})
}

func (f *restyling) resize(s experiment.Drawing) {
	narrowed := s.Width > 0 && vg.Length(s.Width) < 0.75*f.Width
	hasZoom := len(f.Panels) == 2 && f.Panels[1].Zoom
	if hasZoom && (narrowed || s.XLimits != nil || s.YLimits != nil) {
		f.Width, f.Panels = chart.Column, f.Panels[:1]
		f.Panels[0].Title = ""
	}
	f.Width = cmp.Or(vg.Length(s.Width), f.Width)
	f.Height, f.FontSize = vg.Length(s.Height), vg.Length(s.FontSize)
	if narrowed && !f.Shared {
		f.Columns = 1
	}
}

func (f *restyling) retitle(s experiment.Drawing) {
	replace(&f.LegendTitle, s.LegendTitle)
	if len(f.Panels) == 1 {
		replace(&f.Panels[0].Title, s.Title)
	} else {
		replace(&f.Title, s.Title)
	}
	for i := range min(len(f.Panels), len(s.PanelTitles)) {
		f.Panels[i].Title = s.PanelTitles[i]
	}
}

func replace(text, with *string) {
	if with != nil {
		*text = *with
	}
}

func (f *restyling) renameEntries(labels setting.Map[string]) {
	var names []string
	for _, panel := range f.Panels {
		for i, series := range panel.Series {
			if series.Name != "" && !series.Unlisted {
				names = append(names, series.Name)
			}
			for _, label := range labels {
				if label.Name == series.Name {
					panel.Series[i].Name, panel.Series[i].Unlisted = label.Value, series.Unlisted || label.Value == ""
				}
			}
		}
	}
	for _, label := range labels {
		if !slices.Contains(names, label.Name) {
			f.ignore("legend_labels", "the legend has no entry %q; it has: %s",
				label.Name, wording.Listed(slice.Distinct(names), mostUsers))
		}
	}
}

func (f *restyling) changeAxis(letter string, label *string, limits []experiment.Limit) {
	var all, numeric []*chart.Axis
	var limited []chart.Panel
	for i, panel := range f.Panels {
		axis := &f.Panels[i].X
		if letter == "y" {
			axis = &f.Panels[i].Y
		}
		all = append(all, axis)
		if panel.Heat == nil && axis.Names == nil {
			numeric, limited = append(numeric, axis), append(limited, panel)
		}
	}
	if key := letter + "_limits"; limits != nil && f.showOneThing(key, numeric) {
		low, high := chart.DataRange(limited, letter)
		f.limit(key, numeric, limits, low, high)
	}
	if label != nil && f.showOneThing(letter+"_label", all) {
		for _, axis := range all {
			axis.Label = *label
		}
	}
}

// showOneThing keeps a setting that was meant for one panel from making another one wrong.
func (f *restyling) showOneThing(key string, axes []*chart.Axis) bool {
	labels := slice.Distinct(slice.Map(axes, func(axis *chart.Axis) string { return axis.Label }))
	switch {
	case len(labels) == 0:
		f.ignore(key, "an axis of names or of a heat map has no limits; the setting points picks sweep points")
	case len(labels) > 1:
		f.ignore(key, "the panels show different things on this axis, %s; a sweep also has figures of one metric, "+
			"such as sweep-eer", wording.And(labels))
	}
	return len(labels) == 1
}

// limit sets the ends of axes whose data runs from low to high.
func (f *restyling) limit(key string, axes []*chart.Axis, limits []experiment.Limit, low, high float64) {
	label, ends := axes[0].Label, make([]float64, len(limits))
	for i, limit := range limits {
		ends[i] = limit.Number
		if limit.IsTime && strings.HasSuffix(label, "(ms)") {
			ends[i] *= 1000
		} else if limit.IsTime && !strings.HasSuffix(label, "(s)") {
			f.ignore(key, "the axis shows %s, which is not a time", label)
			return
		}
	}
	if ends[0] > high || ends[1] < low || ends[0] >= ends[1] {
		f.ignore(key, "no data lies between %v and %v; %s runs from %.3g to %.3g", ends[0], ends[1], label, low, high)
		return
	}
	for _, axis := range axes {
		axis.Min, axis.Max = ends[0], ends[1]
		if axis.Scale == chart.Log && axis.Min <= 0 {
			axis.Scale = chart.Linear
		}
	}
}

// absentFigures names the settings of figures that the run does not have.
func (r *report) absentFigures(figures []*exhibit) (ignored []study.Ignored) {
	names := slice.Map(figures, func(e *exhibit) string { return e.Name })
	if slices.Contains(names, "sweep") {
		names = slice.Distinct(append(names, slice.Map(r.metrics(), sweepFigure)...))
	}
	for _, figure := range r.Layout.Figures {
		if !slices.Contains(names, figure.Name) {
			why := "this run has no such figure; it has: " + strings.Join(names, ", ")
			ignored = append(ignored, study.Ignored{Key: "plot.figures." + figure.Name, Why: why})
		}
	}
	return ignored
}
