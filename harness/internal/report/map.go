package report

import (
	"fmt"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
)

func (r *report) takeMap() *exhibit {
	if r.Map == nil {
		return nil
	}
	axis := func(i int) chart.Axis {
		return chart.Axis{Label: fmt.Sprintf("Component %d (%.0f %% of the variance)", i+1, 100*r.Map.Explained[i])}
	}
	panel := chart.Panel{X: axis(0), Y: axis(1)}
	sessions := slice.Distinct(slice.Map(r.Map.Takes, func(t study.MappedTake) string { return t.Session }))
	slices.SortFunc(sessions, wording.NaturalOrder)
	marker := func(t study.MappedTake) chart.Marker {
		return chart.Markers[slices.Index(sessions, t.Session)%len(chart.Markers)]
	}
	for u, takes := range slice.GroupBy(r.Map.Takes, func(t study.MappedTake) string { return t.User }) {
		panel.Series = append(panel.Series, chart.Series{
			Name: takes[0].User, Style: chart.Spots(u), Markers: slice.Map(takes, marker),
			Points: slice.Map(takes, func(t study.MappedTake) chart.XY { return chart.XY{X: t.At[0], Y: t.At[1]} }),
			Labels: []chart.Label{
				{Head: "session", Values: slice.Map(takes, func(t study.MappedTake) string { return t.Session })},
				{Head: "path", Values: slice.Map(takes, func(t study.MappedTake) string { return t.Path })},
			},
		})
	}
	users := len(panel.Series)
	for i, marker := range chart.Markers {
		var names []string
		for s := i; s < len(sessions); s += len(chart.Markers) {
			names = append(names, sessions[s])
		}
		if len(sessions) > 1 && names != nil {
			name := r.sessionWord() + " " + wording.Some(names)
			panel.Series = append(panel.Series, chart.Series{Name: name, Style: chart.Key(marker)})
		}
	}
	caption := fmt.Sprintf("%s of %s on the first two principal components of their standardised features. ",
		wording.Count(len(r.Map.Takes), "take"), wording.Count(users, "user"))
	if r.Map.Frames {
		caption += "A take is described by the mean and standard deviation of its frames. "
	}
	caption += "Colours are users and shapes are " + r.sessionWord() + "s. " +
		"Users who overlap here may differ in other components."
	figure := &chart.Figure{Width: chart.Page, RowHeight: 280, Panels: []chart.Panel{panel}, LegendTitle: "User"}
	return &exhibit{Name: "map", Title: "Map of the takes", Caption: caption, Figure: figure}
}
