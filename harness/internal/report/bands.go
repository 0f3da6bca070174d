package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/report/chart"
)

func (r *report) separation(users []userSpectra) *exhibit {
	const bands = 96
	ratios := varianceRatios(users, bands)
	if !slices.ContainsFunc(ratios, func(ratio float64) bool { return ratio > 0 && !math.IsInf(ratio, 0) }) {
		return nil
	}
	hz := r.Sounds.Hz
	series := chart.Series{Style: chart.Area(0)}
	centres := banded(hz, bands)
	for i, centre := range centres {
		series.Add(centre/1000, ratios[i])
	}
	panel := chart.Panel{
		X:      chart.Axis{Label: frequencyLabel, Max: hz[len(hz)-1] / 1000},
		Y:      chart.Axis{Label: "Between / within users", FromZero: true},
		Series: []chart.Series{series},
	}
	return &exhibit{
		Name: "bands", Title: "Which frequencies separate users",
		Caption: fmt.Sprintf("In each band, the variance of the level in decibels between users, over its variance between "+
			"one user's sessions. Each session's overall level is taken out first. The ratio is highest near %.2g kHz. "+
			"It rests on takes of every session, so a band chosen from it has seen the tests.", centres[floats.MaxIdx(ratios)]/1000),
		Figure: &chart.Figure{Width: chart.Page, RowHeight: 140, Panels: []chart.Panel{panel}},
	}
}

// varianceRatios returns, for each band, the variance of the users' mean levels over the pooled
// variance within a user. It is NaN without two users, or without a user of two sessions.
func varianceRatios(users []userSpectra, bands int) []float64 {
	shapes := make([][][]float64, len(users)) // user, session, band
	for u, user := range users {
		for _, session := range user {
			if floats.Max(session.Density) > 0 {
				shapes[u] = append(shapes[u], shape(session.Density, bands))
			}
		}
	}
	shapes = slices.DeleteFunc(shapes, func(user [][]float64) bool { return user == nil })
	ratios := make([]float64, len(banded(users[0][0].Density, bands)))
	for band := range ratios {
		var means []float64
		var squares, freedom float64
		for _, user := range shapes {
			levels := make([]float64, len(user))
			for session := range user {
				levels[session] = user[session][band]
			}
			mean, variance := stat.PopMeanVariance(levels, nil)
			means = append(means, mean)
			squares, freedom = squares+variance*float64(len(user)), freedom+float64(len(user)-1)
		}
		ratios[band] = stat.Variance(means, nil) / (squares / freedom)
	}
	return ratios
}

// shape is a spectrum's bands in decibels, less their mean.
func shape(density []float64, bands int) []float64 {
	levels := banded(density, bands)
	floor := floats.Max(levels) * 1e-15 // an empty band has no logarithm
	for i, level := range levels {
		levels[i] = decibels(max(level, floor))
	}
	floats.AddConst(-stat.Mean(levels, nil), levels)
	return levels
}
