package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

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
func (r *report) spectrum(name string, style chart.Style, density []float64, n int) chart.Series {
	series := chart.Series{Name: name, Style: style}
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

func (r *report) soundSection() section {
	s := section{ID: "sounds", Title: "The takes"}
	if len(r.Points) > 1 {
		s.Text = []string{"These figures use the settings of the first sweep point that can give them."}
	}
	s.add(r.takeMap())
	if r.Sounds == nil {
		return s
	}
	if users := r.Sounds.ByUser(); len(users) > 0 && len(r.Sounds.Hz) > 1 {
		which := "every user"
		if len(users) > mostUsers {
			which = fmt.Sprintf("the first %d of %d users", mostUsers, len(users))
			users = users[:mostUsers]
		}
		s.add(r.densities(users, which), r.responses(), r.sessionPanels(users, which), r.separation())
	}
	s.add(r.example(), r.presses(), r.timingErrors())
	return s
}

func (r *report) densities(users [][]study.Spectrum, which string) *exhibit {
	panels := []chart.Panel{{Title: "Users"}}
	for i, user := range users {
		series := r.spectrum(user[0].User, chart.Fine(i), study.MeanDensity(user), mostBands)
		if len(users) > chart.Colours {
			series.Style, series.Unlisted = chart.Crowd, true
		}
		panels[0].Series = append(panels[0].Series, series)
	}
	caption := "The spectrum (Welch's method) for " + which + ", averaged over their sessions"
	if r.Sounds.Probe != nil {
		probe := r.spectrum("", chart.Strong, r.Sounds.Probe, mostBands)
		panels = append(panels, chart.Panel{Title: "Probe", Series: []chart.Series{probe}})
		caption += ", and for the probe that was played"
	}
	figure := r.spectraFigure(panels)
	figure.Columns, figure.RowHeight, figure.LegendTitle = 1, vg.Length(80+100/len(panels)), "Users"
	return &exhibit{Name: "psd", Title: "Power spectral density", Caption: caption + ".", Figure: figure}
}

func (r *report) sessionPanels(users [][]study.Spectrum, which string) *exhibit {
	columns := chart.GridColumns(len(users))
	var sessions []string
	for _, spectrum := range slices.Concat(users...) {
		if !slices.Contains(sessions, spectrum.Session) {
			sessions = append(sessions, spectrum.Session)
		}
	}
	caption := "The spectra of " + which + ", with one line for each " + r.sessionWord() + "."
	named := len(sessions) <= chart.Colours // or else colours repeat, and a legend would mislead
	if !named {
		caption += fmt.Sprintf(" At most %d of a user's sessions are drawn.", chart.Colours)
	}
	panels := make([]chart.Panel, len(users))
	for u, user := range users {
		panels[u].Title = user[0].User
		for i, session := range user[:min(len(user), chart.Colours)] {
			style := chart.Fine(i)
			if named {
				style = chart.Fine(slices.Index(sessions, session.Session))
			}
			if columns > 5 {
				style.Width *= 0.6
			}
			series := r.spectrum(session.Session, style, session.Density, 2*mostBands/columns)
			series.Unlisted = !named
			panels[u].Series = append(panels[u].Series, series)
		}
	}
	figure := r.spectraFigure(panels)
	figure.Columns, figure.RowHeight = columns, chart.GridRowHeight(columns)
	figure.LegendTitle = capitalised(r.sessionWord())
	caption += " Users are easy to recognise if the lines agree within a panel and differ between panels."
	return &exhibit{Name: "psd-sessions", Title: "Spectra by user and " + r.sessionWord(),
		Caption: caption, Figure: figure}
}
