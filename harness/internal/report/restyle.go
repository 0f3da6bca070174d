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
	"earmark/harness/setting"
)

// restyling is a copy of a figure that is being made to follow its settings.
type restyling struct {
	chart.Figure
	name    string
	ignored []string // each starts with the key of a setting that does not fit the figure, and says why
}

func restyle(name string, figure chart.Figure, s experiment.Drawing) *restyling {
	f := &restyling{Figure: figure, name: name}
	f.Panels, f.Keys = slices.Clone(f.Panels), slices.Clone(f.Keys)
	for i := range f.Panels {
		f.Panels[i].Series = slices.Clone(f.Panels[i].Series)
		if len(s.Colours) > 0 {
			f.Panels[i].Recolour(slice.Map(s.Colours, func(c experiment.Colour) color.NRGBA { return color.NRGBA(c) }))
		}
	}
	f.resize(s)
	f.retitle(s)
	f.renameEntries(s.LegendLabels)
	f.changeAxis(horizontal, s.XLabel, s.XLimits)
	f.changeAxis(vertical, s.YLabel, s.YLimits)
	f.Serif, f.Legend = s.Font == "serif", chart.Place(s.Legend)
	if s.Optimistic == "caption" {
		f.Stamps = slice.Filter(f.Stamps, func(stamp string) bool { return !strings.HasPrefix(stamp, "optimistic") })
	}
	return f
}

func (f *restyling) ignore(key, format string, args ...any) {
	f.ignored = append(f.ignored, figureKey(f.name)+"."+key+": "+fmt.Sprintf(format, args...))
}

func figureKey(name string) string { return "plot.figures." + name }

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
	rename := func(all []chart.Series) {
		for i, series := range all {
			if series.Name != "" && !series.Unlisted {
				names = append(names, series.Name)
			}
			for _, label := range labels {
				if label.Name == series.Name {
					all[i].Name = label.Value
				}
			}
		}
	}
	for _, panel := range f.Panels {
		rename(panel.Series)
	}
	rename(f.Keys)
	for _, label := range labels {
		if !slices.Contains(names, label.Name) {
			f.ignore("legend_labels", "the legend has no entry %q; it has: %s",
				label.Name, wording.Listed(slice.Distinct(names), mostUsers))
		}
	}
}

// direction picks the x or the y of things.
type direction struct {
	letter string
	axis   func(*chart.Panel) *chart.Axis
	of     func(chart.XY) float64
}

var (
	horizontal = direction{"x",
		func(p *chart.Panel) *chart.Axis { return &p.X }, func(p chart.XY) float64 { return p.X }}
	vertical = direction{"y",
		func(p *chart.Panel) *chart.Axis { return &p.Y }, func(p chart.XY) float64 { return p.Y }}
)

func (f *restyling) changeAxis(d direction, label *string, limits []experiment.Limit) {
	var all, numeric []*chart.Panel
	for i := range f.Panels {
		panel := &f.Panels[i]
		all = append(all, panel)
		if panel.Heat == nil && d.axis(panel).Names == nil {
			numeric = append(numeric, panel)
		}
	}
	if limits != nil && f.showOneThing(d, "_limits", numeric) {
		f.limit(d, numeric, limits)
	}
	if label != nil && f.showOneThing(d, "_label", all) {
		for _, panel := range all {
			d.axis(panel).Label = *label
		}
	}
}

// showOneThing keeps a setting that was meant for one panel from making another one wrong.
func (f *restyling) showOneThing(d direction, key string, panels []*chart.Panel) bool {
	labels := slice.Distinct(slice.Map(panels, func(p *chart.Panel) string { return d.axis(p).Label }))
	if len(labels) <= 1 {
		return true
	}
	remedy := ""
	if f.name == "sweep" {
		remedy = "; set it for a figure of one metric, such as " + figureKey("sweep-eer") + " or sweep-accuracy"
	}
	f.ignore(d.letter+key, "the panels show different things on this axis, %s%s", wording.And(labels), remedy)
	return false
}

func (f *restyling) limit(d direction, panels []*chart.Panel, limits []experiment.Limit) {
	key := d.letter + "_limits"
	if len(panels) == 0 {
		f.ignore(key, "an axis of names or of a heat map has no limits; the setting points picks sweep points")
		return
	}
	label := d.axis(panels[0]).Label
	ends := make([]float64, len(limits))
	for i, limit := range limits {
		ends[i] = limit.Number
		if limit.IsTime && strings.HasSuffix(label, "(ms)") {
			ends[i] *= 1000
		} else if limit.IsTime && !strings.HasSuffix(label, "(s)") {
			f.ignore(key, "the axis shows %s, which is not a time", label)
			return
		}
	}
	var lows, highs []float64
	for _, panel := range panels {
		low, high := panel.DataRange()
		lows, highs = append(lows, d.of(low)), append(highs, d.of(high))
	}
	if low, high := slices.Min(lows), slices.Max(highs); ends[0] > high || ends[1] < low || ends[0] >= ends[1] {
		f.ignore(key, "no data lies between %v and %v; %s runs from %.3g to %.3g", ends[0], ends[1], label, low, high)
		return
	}
	for _, panel := range panels {
		axis := d.axis(panel)
		axis.Min, axis.Max = ends[0], ends[1]
		if axis.Scale == chart.Log && axis.Min <= 0 {
			axis.Scale = chart.Linear
		}
	}
}

// absentFigures names the settings of figures that the run does not have.
func (r *report) absentFigures(figures []*exhibit) (ignored []string) {
	names := slice.Map(figures, func(e *exhibit) string { return e.Name })
	if slices.Contains(names, "sweep") {
		names = slice.Distinct(append(names, slice.Map(r.metrics(), sweepFigure)...))
	}
	for _, figure := range r.Layout.Figures {
		if !slices.Contains(names, figure.Name) {
			ignored = append(ignored,
				figureKey(figure.Name)+": this run has no such figure; it has: "+strings.Join(names, ", "))
		}
	}
	return ignored
}
