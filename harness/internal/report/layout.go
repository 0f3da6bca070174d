package report

import (
	"cmp"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
)

const (
	mostLines  = 7 // beyond which a heat map reads better
	mostPanels = 16
)

// layout shares a sweep's axes out among the parts of a plot.
type layout struct {
	x             axis
	lines, panels []axis
	heat          bool // the lines are the rows of a heat map
}

// layOut follows the plot settings. Where they are silent, x is the numeric axis with the most values,
// lines the longest of the other axes, and panels what is left.
func layOut(axes []axis, wish experiment.Plot) layout {
	free := slices.Clone(axes)
	take := func(key string) []axis {
		isWished := func(a axis) bool { return a.key == key }
		taken := slice.Filter(free, isWished)
		free = slices.DeleteFunc(free, isWished)
		return taken
	}
	x, lines, panels := take(wish.X), take(wish.Lines), take(wish.Panels)
	wantsLines := len(lines) > 0
	slices.SortStableFunc(free, func(a, b axis) int { return cmp.Compare(len(b.values), len(a.values)) })
	for _, source := range []*[]axis{&free, &panels, &lines} { // a plot needs its x, whatever was wished
		if len(x) == 0 && len(*source) > 0 {
			i := max(0, slices.IndexFunc(*source, func(a axis) bool { return a.scale() != nil }))
			x = []axis{(*source)[i]}
			*source = slices.Delete(*source, i, i+1)
		}
	}
	for _, a := range free {
		if len(lines) == 0 || cells(panels)*len(a.values) > mostPanels {
			lines = append(lines, a)
		} else {
			panels = append(panels, a)
		}
	}
	return layout{x: x[0], lines: lines, panels: panels, heat: cells(lines) > mostLines && !wantsLines}
}

func cells(axes []axis) int {
	n := 1
	for _, a := range axes {
		n *= len(a.values)
	}
	return n
}

// scale is a chart's axis for quantities of one unit, with a tick at each. For names it is nil.
func (a axis) scale() *chart.Axis {
	scale := &chart.Axis{Label: a.heading()}
	var units []string
	for _, value := range a.values {
		number, unit, ok := quantity(value)
		if ok && !a.isUncut(value) {
			scale.Ticks = append(scale.Ticks, number)
			units = append(units, unit)
		} else if value != study.Selected {
			return nil
		}
	}
	if len(units) < 2 || len(slices.Compact(units)) > 1 {
		return nil
	}
	slices.Sort(scale.Ticks)
	if units[0] != "" {
		scale.Label += " (" + units[0] + ")"
	}
	n := len(scale.Ticks)
	least, most, median := scale.Ticks[0], scale.Ticks[n-1], scale.Ticks[(n-1)/2]
	bunched := most >= 8*least && median < least+(most-least)/3 // at the low end of a linear axis
	if least > 0 && (units[0] == "s" || bunched) {
		scale.Scale = chart.Log
	}
	if n > 12 { // round numbers read better
		scale.Ticks = nil
	}
	return scale
}
