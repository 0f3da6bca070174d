package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/study"
	"earmark/harness/internal/wording"
)

const (
	frequencyLabel = "Frequency (kHz)"
	densityLabel   = "PSD (dBFS/Hz)"
	// sessionsUpTo is where the panels of sessions end, as in SkullConduct's Figure 5.
	sessionsUpTo = 8000 // Hz
	// mostBands is as many frequencies as a page's width can show.
	mostBands = 400
)

// spectrum draws a density as far as hz goes, in at most n bands.
func spectrum(name string, style chart.Style, hz, density []float64, n int) chart.Series {
	series := chart.Series{Name: name, Style: style}
	levels := study.Banded(density[:len(hz)], n)
	for i, centre := range study.Banded(hz, n) {
		series.Add(centre/1000, 10*math.Log10(levels[i]))
	}
	return series
}

// spectraFigure gives panels of spectra their common axes. Deep notches and a filter's stop band
// run off the bottom, where they cannot flatten the rest.
func spectraFigure(panels []chart.Panel, upTo float64) *chart.Figure {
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
		panels[i].X, panels[i].Y = chart.Axis{Label: frequencyLabel, Max: upTo / 1000}, y
	}
	return &chart.Figure{Width: chart.Page, Panels: panels, Shared: true}
}

func (r *report) soundSection() section {
	s := section{ID: "sounds", Title: "The sounds"}
	if r.Sounds == nil {
		return s
	}
	if len(r.Points) > 1 {
		s.Text = []string{"These figures use the settings of the sweep's first point that reads audio."}
	}
	if users := r.Sounds.ByUser(); len(users) > 0 && len(r.Sounds.Hz) > 1 {
		shown, which := users, "every user"
		if len(users) > mostUsers {
			shown = users[:mostUsers]
			which = fmt.Sprintf("the first %d of %s", mostUsers, wording.Count(len(users), "user"))
		}
		s.add(r.densities(shown, which), r.sessionPanels(shown, which), r.separation())
	}
	s.add(r.example())
	return s
}

func (r *report) densities(users [][]study.Spectrum, which string) *exhibit {
	hz := r.Sounds.Hz
	panels := []chart.Panel{{Title: "Users"}}
	for i, user := range users {
		name, style := user[0].User, chart.Fine(i)
		if len(users) > chart.Colours {
			name, style = "one line each", chart.Crowd
		}
		panels[0].Series = append(panels[0].Series, spectrum(name, style, hz, study.MeanDensity(user), mostBands))
	}
	caption := "Welch's estimate for " + which + ", averaged over their sessions"
	if r.Sounds.Probe != nil {
		probe := spectrum("", chart.Strong, hz, r.Sounds.Probe, mostBands)
		panels = append(panels, chart.Panel{Title: "Probe", Series: []chart.Series{probe}})
		caption += ", and for the probe that was played"
	}
	figure := spectraFigure(panels, hz[len(hz)-1])
	figure.Columns, figure.RowHeight, figure.LegendTitle = 1, vg.Length(80+100/len(panels)), "Users"
	return &exhibit{Name: "psd", Title: "Power spectral density", Caption: caption + ".", Figure: figure}
}

func (r *report) sessionPanels(users [][]study.Spectrum, which string) *exhibit {
	upTo := min(sessionsUpTo, r.Sounds.Hz[len(r.Sounds.Hz)-1])
	end, _ := slices.BinarySearch(r.Sounds.Hz, upTo)
	hz := r.Sounds.Hz[:end+1]
	columns := chart.GridColumns(len(users))
	sessions := sessionsOf(users)
	caption := fmt.Sprintf("The sessions of %s, overlaid, up to %g kHz.", which, upTo/1000)
	named := len(sessions) <= chart.Colours // or else colours repeat, and a legend would mislead
	if !named {
		caption += fmt.Sprintf(" At most %d of a user's sessions are drawn.", chart.Colours)
	}
	panels := make([]chart.Panel, len(users))
	for u, user := range users {
		panels[u].Title = user[0].User
		for i, session := range user[:min(len(user), chart.Colours)] {
			name, style := "", chart.Fine(i)
			if named {
				name, style = session.Session, chart.Fine(slices.Index(sessions, session.Session))
			}
			if columns > 5 {
				style.Width *= 0.6
			}
			panels[u].Series = append(panels[u].Series, spectrum(name, style, hz, session.Density, 2*mostBands/columns))
		}
	}
	figure := spectraFigure(panels, upTo)
	figure.Columns, figure.RowHeight, figure.LegendTitle = columns, chart.GridRowHeight(columns), "Session"
	caption += " A useful spectrum differs between panels and not within one."
	return &exhibit{Name: "psd-sessions", Title: "Spectra by user and session", Caption: caption, Figure: figure}
}

func sessionsOf(users [][]study.Spectrum) []string {
	return slice.Distinct(slice.Map(slices.Concat(users...), func(s study.Spectrum) string { return s.Session }))
}
