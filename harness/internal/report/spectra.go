package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
)

const (
	frequencyLabel = "Frequency (kHz)"
	densityLabel   = "PSD (dBFS/Hz)"
	// mostBands is as many frequencies as a page's width can show.
	mostBands = 400
)

// spectrum draws a density over the band in which the takes have sound, in at most n bands.
func (r *report) spectrum(series chart.Series, density []float64, n int) chart.Series {
	first, end := r.band()
	levels := study.Banded(density[first:end], n)
	for i, centre := range study.Banded(r.Sounds.Hz[first:end], n) {
		series.Add(centre/1000, 10*math.Log10(levels[i]))
	}
	return series
}

// frequencyAxis spans the band in which the takes have sound.
func (r *report) frequencyAxis() chart.Axis {
	first, end := r.band()
	return chart.Axis{Label: frequencyLabel, Min: r.Sounds.Hz[first] / 1000, Max: r.Sounds.Hz[end-1] / 1000}
}

// spectraFigure gives panels of spectra their common axes. Deep notches and a filter's stop band
// run off the bottom, where they cannot flatten the rest.
func (r *report) spectraFigure(panels []chart.Panel) *chart.Figure {
	var levels []float64
	for _, panel := range panels {
		for _, series := range panel.Series {
			for _, point := range series.Points {
				if !math.IsInf(point.Y, 0) {
					levels = append(levels, point.Y)
				}
			}
		}
	}
	y := chart.Axis{Label: densityLabel}
	if len(levels) > 0 {
		slices.Sort(levels)
		y.Max = 5*math.Floor(levels[len(levels)-1]/5) + 5
		y.Min = 5 * math.Floor(max(levels[0], levels[len(levels)/10]-15)/5)
	}
	for i := range panels {
		panels[i].X, panels[i].Y = r.frequencyAxis(), y
	}
	return &chart.Figure{Width: chart.Page, Panels: panels, Shared: true}
}

// firstUsers keeps as many as a figure can show, and says which those are.
func firstUsers[T any](users []T) (shown []T, which string) {
	if len(users) > mostUsers {
		return users[:mostUsers], fmt.Sprintf("the first %d of %d users", mostUsers, len(users))
	}
	return users, "every user"
}

// userLine is the i-th of n users' lines. Where colours would repeat, they all look alike.
func userLine(name string, i, n int) chart.Series {
	if n > chart.Colours {
		return chart.Series{Name: name, Style: chart.Crowd, Unlisted: true}
	}
	return chart.Series{Name: name, Style: chart.Fine(i)}
}

func (r *report) densities(users [][]study.Spectrum, which string) *exhibit {
	panels := []chart.Panel{{Title: "Users"}}
	for i, user := range users {
		series := r.spectrum(userLine(user[0].User, i, len(users)), study.MeanDensity(user), mostBands)
		panels[0].Series = append(panels[0].Series, series)
	}
	caption := "The spectrum (Welch's method) for " + which + ", averaged over their sessions"
	if r.Sounds.Probe != nil {
		probe := r.spectrum(chart.Series{Style: chart.Strong}, r.Sounds.Probe, mostBands)
		panels = append(panels, chart.Panel{Title: "Probe", Series: []chart.Series{probe}})
		caption += ", and for the probe that was played"
	}
	figure := r.spectraFigure(panels)
	figure.Columns, figure.RowHeight, figure.LegendTitle = 1, vg.Length(80+100/len(panels)), "Users"
	return &exhibit{Name: "psd", Title: "Power spectral density", Caption: caption + ".", Figure: figure}
}

func (r *report) sessionPanels(users [][]study.Spectrum, which string) *exhibit {
	columns := chart.GridColumns(len(users))
	sessions := slice.Distinct(slice.Map(slices.Concat(users...), func(s study.Spectrum) string { return s.Session }))
	caption := "The spectra of " + which + ", with one line for each " + r.sessionWord() + "."
	named := len(sessions) <= chart.Colours // or else colours repeat, and a legend would mislead
	if !named {
		caption += fmt.Sprintf(" At most %d of a user's sessions are drawn.", chart.Colours)
	}
	panels := make([]chart.Panel, len(users))
	for u, user := range users {
		panels[u].Title = user[0].User
		for i, session := range user[:min(len(user), chart.Colours)] {
			if named {
				i = slices.Index(sessions, session.Session)
			}
			series := chart.Series{Name: session.Session, Style: chart.Fine(i), Unlisted: !named}
			if columns > 5 {
				series.Style.Width *= 0.6
			}
			panels[u].Series = append(panels[u].Series, r.spectrum(series, session.Density, 2*mostBands/columns))
		}
	}
	figure := r.spectraFigure(panels)
	figure.Columns, figure.RowHeight = columns, chart.GridRowHeight(columns)
	figure.LegendTitle = capitalised(r.sessionWord())
	caption += " Users are easy to recognise if the lines agree within a panel and differ between panels."
	return &exhibit{Name: "psd-sessions", Title: "Spectra by user and " + r.sessionWord(),
		Caption: caption, Figure: figure}
}

func (r *report) responses() *exhibit {
	responses := r.Sounds.Responses
	if responses == nil {
		return nil
	}
	users, which := firstUsers(responses.Users)
	panel := chart.Panel{X: chart.Axis{Label: frequencyLabel, Scale: chart.Log}, Y: chart.Axis{Label: "Gain (dB)"}}
	for u, user := range users {
		series := userLine(user, u, len(users))
		for band, gain := range responses.Gains[u] {
			series.Add(responses.Hz[band]/1000, gain)
		}
		panel.Series = append(panel.Series, series)
	}
	return &exhibit{
		Name: "responses", Title: "Responses",
		Caption: "The gain from the probe to the takes of " + which + ", averaged over their takes, relative to the " +
			"overall gain. Bands with an error of more than 3 dB are left out.",
		Figure: &chart.Figure{Width: chart.Page, RowHeight: 180, Panels: []chart.Panel{panel}, LegendTitle: "Users"},
	}
}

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
		Caption: fmt.Sprintf("The variance of each band's level (in dB) between users, divided by its variance "+
			"between the sessions of one user. A high ratio marks a useful band; the highest is near %.0f Hz. Each "+
			"session's overall level is removed first, and bands without sound are left out. The ratio includes "+
			"the test sessions, so choosing a band from it makes results optimistic.", centres[floats.MaxIdx(ratios)]),
		Figure: &chart.Figure{Width: chart.Page, RowHeight: 165, Panels: []chart.Panel{panel}},
	}
}
