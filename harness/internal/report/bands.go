package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/report/chart"
)

func (r *report) separation() *exhibit {
	const bands = 96
	centres, ratios := r.Sounds.Separation(bands)
	if !slices.ContainsFunc(ratios, func(ratio float64) bool { return ratio > 0 && !math.IsInf(ratio, 0) }) {
		return nil
	}
	series := chart.Series{Style: chart.Area(0)}
	for i, centre := range centres {
		if math.IsNaN(ratios[i]) {
			ratios[i] = 0
		}
		series.Add(centre/1000, ratios[i])
	}
	panel := chart.Panel{
		X:      r.frequencyAxis(),
		Y:      chart.Axis{Label: "Variance between / within users", FromZero: true},
		Series: []chart.Series{series},
	}
	return &exhibit{
		Name: "bands", Title: "Which frequencies separate users",
		Caption: fmt.Sprintf("In each band, the variance of the level in decibels between users, over its "+
			"variance between one user's sessions. Each session's overall level is taken out first, and bands "+
			"without sound are left out. The ratio is highest near %.3g kHz. It rests on takes of every session, "+
			"so a band chosen from it has seen the tests.", centres[floats.MaxIdx(ratios)]/1000),
		Figure: &chart.Figure{Width: chart.Page, RowHeight: 165, Panels: []chart.Panel{panel}},
	}
}
