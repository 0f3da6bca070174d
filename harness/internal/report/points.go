package report

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

// axis is a sweep key that has several values.
type axis struct {
	key    string
	column int // in a point's values
	label  string
	values []string // in the sweep's order
}

// axesOf returns the keys in which some points differ.
func axesOf(run *study.Result, points []int) []axis {
	var axes []axis
	for column, key := range run.Keys {
		values := slice.Distinct(slice.Map(points, func(point int) string { return run.Points[point].Values[column] }))
		if len(values) > 1 {
			axes = append(axes, axis{key, column, keyLabel(key, run.Keys), values})
		}
	}
	return axes
}

// axesAmong returns the axes that tell some points apart, or all those of a single point.
func (r *report) axesAmong(points []int) []axis {
	if len(points) < 2 {
		return r.axes
	}
	return axesOf(r.Result, points)
}

// keyLabel names a dotted key by its last parts: as few as are clear, and differ from the other keys'.
func keyLabel(key string, keys []string) string {
	parts := strings.Split(key, ".")
	first := len(parts) - 1
	unclear := func(end string) bool {
		endsAlike := func(other string) bool { return other != key && strings.HasSuffix("."+other, "."+end) }
		return slices.Contains([]string{"type", "preset", "name", "path"}, end) || slices.ContainsFunc(keys, endsAlike)
	}
	for first > 0 && unclear(strings.Join(parts[first:], ".")) {
		first--
	}
	return study.KeyTitle(strings.Join(parts[first:], "."))
}

// withUnit gives a label the unit that its key's bare numbers are in.
func withUnit(label, key, value string) string {
	if unit := study.UnitOf(key, value); unit != "" {
		label += " (" + unit + ")"
	}
	return capitalised(label)
}

// heading names the swept key in full, for a figure.
func (a axis) heading() string { return withUnit(study.KeyTitle(a.key), a.key, a.values[0]) }

func (a axis) isUncut(value string) bool { return study.IsUncut(a.key, value) }

// quantity reads a value as a number with a unit. Times are in seconds.
func quantity(value string) (number float64, unit string, ok bool) {
	if number, err := setting.ParseNumber(value); err == nil && !strings.HasSuffix(value, "%") {
		return number, "", true
	}
	if duration, err := setting.ParseDuration(value); err == nil {
		return duration.Seconds(), "s", true
	}
	for _, unit := range []string{"%", "dB", "kHz", "Hz"} {
		if digits, found := strings.CutSuffix(value, unit); found {
			number, err := setting.ParseNumber(digits)
			return number, unit, err == nil
		}
	}
	return 0, "", false
}

// selectedName stands once for all the keys whose values were selected.
const selectedName = "selected settings"

// nameOn names a point by its values on some axes. A number gets its key's label, as in "k = 3", if
// that is asked for or there are several axes.
func (r *report) nameOn(axes []axis, point int, labelled bool) string {
	var parts []string
	for _, a := range axes {
		value := r.Points[point].Values[a.column]
		if a.isUncut(value) {
			value = study.WholeTake
		} else if labelled || len(axes) > 1 {
			if _, _, ok := quantity(value); ok {
				value = a.label + " = " + study.WithUnit(a.key, value)
			} else if value == study.Selected {
				value = selectedName
			}
		}
		if r.lacksLength(point, a) {
			value += " (" + notRecorded + ")"
		}
		if value != selectedName || !slices.Contains(parts, selectedName) {
			parts = append(parts, value)
		}
	}
	return strings.Join(parts, ", ")
}

// namesOn has the names of some points on some axes, each once.
func (r *report) namesOn(axes []axis, points []int) []string {
	return slice.Distinct(slice.Map(points, func(point int) string { return r.nameOn(axes, point, false) }))
}

// name tells a point from the others, in a sentence.
func (r *report) name(point int) string { return r.nameOn(r.axes, point, true) }

// labelOf titles a list of names from nameOn. With several axes, the names hold their own labels.
func labelOf(axes []axis) string {
	if len(axes) != 1 {
		return ""
	}
	return axes[0].heading()
}

// headingOf labels a figure's axis that holds the names from nameOn.
func headingOf(axes []axis) string { return wording.And(slice.Map(axes, axis.heading)) }

// marks are those of a whole point. What makes only its verification optimistic is marked on those numbers.
func (r *report) marks(point int) (marks []table.Mark) {
	switch {
	case r.AllFailed(point):
		marks = append(marks, failedMark)
	case r.IsSelected(point):
		marks = append(marks, selectedMark)
	case r.IsBestSystem(point):
		marks = append(marks, bestMark)
	}
	return append(marks, r.findingMarks(metric.Accuracy, point)...)
}

// withOptimism marks a metric's cell, unless its point has that mark.
func (r *report) withOptimism(cell table.Cell, name string, point int) table.Cell {
	if p := &r.Points[point]; cell.Value != "" && p.Optimism(name) != p.Optimism(metric.Accuracy) {
		cell.Marks = append(cell.Marks, r.optimismMarks(name, point)...)
	}
	return cell
}

func (r *report) estimate(point int, name string) metric.Estimate {
	if r.AllFailed(point) { // its accuracy of 0 says nothing about the system
		return study.Find(metric.Summary{}, name)
	}
	return study.Find(r.Points[point].Summary, name)
}

// metrics is the names of all that any point has.
func (r *report) metrics() (names []string) {
	for _, point := range r.Points {
		for _, e := range point.Summary.Estimates {
			names = append(names, e.Name)
		}
	}
	return slice.Distinct(names)
}

// headlineMetrics is those that belong in the first table, with the run's own at the front.
func (r *report) headlineMetrics() []string {
	all := r.metrics()
	names := slices.Concat([]string{r.Metric, metric.OpenSetEER, metric.EER}, slice.Filter(all, isAttackRate),
		[]string{metric.Accuracy})
	return slices.DeleteFunc(slice.Distinct(names), func(name string) bool { return !slices.Contains(all, name) })
}
