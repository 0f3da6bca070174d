package report

import (
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/signal/press"
	"earmark/harness/internal/study"
)

// Strokes draws presses and releases over a sound, which begins that many seconds into their recording.
func Strokes(sound audio.Signal, start float64, strokes []press.Stroke) *chart.Figure {
	const rowSeconds = 4
	figure := &chart.Figure{Width: chart.Page, RowHeight: 115, Columns: 1}
	for row := range slices.Chunk(sound.Samples, rowSeconds*sound.Rate) {
		panel := strokePanel(study.NewOutline(audio.Signal{Rate: sound.Rate, Samples: row}), start, strokes)
		if len(sound.Samples) > len(row) {
			panel.X.Max = start + rowSeconds
		}
		panel.Y.Label = "Amplitude"
		figure.Panels = append(figure.Panels, panel)
		start += rowSeconds
	}
	return figure
}

// strokePanel marks presses above the waveform, and releases below it.
func strokePanel(outline study.Outline, start float64, strokes []press.Stroke) chart.Panel {
	panel := waveform(outline)
	for i := range panel.Series[0].Points {
		panel.Series[0].Points[i].X += start
	}
	panel.X.Min, panel.X.Max = start, start+outline.Seconds
	height := 1.15 * float64(max(slices.Max(outline.Peaks), -slices.Min(outline.Troughs)))
	presses := chart.Series{Name: "press", Style: chart.Dots(1)}
	releases := chart.Series{Name: "release", Style: chart.Dots(2)}
	presses.Style.Marker, releases.Style.Marker = chart.Wedge, chart.Triangle
	mark := func(series *chart.Series, time, height float64) {
		if time >= panel.X.Min && time < panel.X.Max {
			series.Add(time, height)
		}
	}
	for _, stroke := range strokes {
		mark(&presses, stroke.Press, height)
		if stroke.Heard {
			mark(&releases, stroke.Release, -height)
		}
	}
	presses.Style.Stems, releases.Style.Stems = true, true
	panel.Series = append([]chart.Series{presses, releases}, panel.Series...)
	return panel
}

func (r *report) presses() *exhibit {
	heard := r.Sounds.Presses
	if heard == nil {
		return nil
	}
	panels := []chart.Panel{strokePanel(heard.Outline, 0, heard.Strokes)}
	return &exhibit{
		Name: "presses", Title: "Heard presses",
		Caption: "The presses and releases that are heard in " + heard.Path + ". A release that is hidden " +
			"by another sound has no mark, and its time is estimated.",
		Figure: &chart.Figure{Width: chart.Page, RowHeight: 130, Panels: panels},
	}
}

func (r *report) timingErrors() *exhibit {
	heard := r.Sounds.Presses
	if heard == nil || heard.Compared == 0 {
		return nil
	}
	panel := chart.Panel{
		X: chart.Axis{Label: "Error (ms)"},
		Y: chart.Axis{Label: "Timings within that error (%)", Max: 100},
	}
	caption := "How far the heard timings of " + wording.Count(heard.Compared, "take") + " are from the logged ones."
	for i, errors := range []study.TimingErrors{heard.Holds, heard.Gaps} {
		if errors.Within == nil { // a phrase of one key has no gaps
			continue
		}
		series := chart.Series{Name: []string{"hold", "press to press"}[i], Style: chart.Curve(i)}
		for limit, share := range errors.Within {
			series.Add(float64(limit), 100*share)
		}
		panel.Series = append(panel.Series, series)
		caption += fmt.Sprintf(" The median error of the %s times is %.1f ms, and %.0f %% are within 20 ms.",
			series.Name, errors.Median, 100*errors.Within[20])
	}
	figure := &chart.Figure{Width: chart.Column, RowHeight: 160, Panels: []chart.Panel{panel}}
	return &exhibit{Name: "timing-errors", Title: "Heard against logged timings", Caption: caption, Figure: figure}
}
