package report

import (
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/signal/press"
	"earmark/harness/internal/study"
)

// takes has the figures of the recordings themselves.
func (r *report) takes() []*exhibit {
	figures := []*exhibit{r.takeMap()}
	if r.Sounds == nil {
		return figures
	}
	if users, which := firstUsers(r.Sounds.ByUser()); len(users) > 0 && len(r.Sounds.Hz) > 1 {
		figures = append(figures,
			r.densities(users, which), r.responses(), r.sessionPanels(users, which), r.separation())
	}
	return append(figures, r.example(), r.presses(), r.timingErrors())
}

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

func (r *report) example() *exhibit {
	take := r.Sounds.Example
	if len(take.Outline.Peaks) == 0 {
		return nil
	}
	panels := []chart.Panel{waveform(take.Outline, 0)}
	caption := "The waveform of " + take.Path
	features := wording.Count(take.Width, "feature")
	switch {
	case take.Frames == 1:
		panels = append(panels, featureVector(take))
		caption += ", and the one vector of " + features + " made from it"
	case take.Frames > 1 && len(take.Features) > 0:
		panels = append(panels, featurePicture(take))
		caption += ", and its " + wording.Count(take.Frames, "frame") + " of " + features +
			". Each feature is standardised by its mean and standard deviation over the take"
	}
	figure := &chart.Figure{Width: chart.Page, RowHeight: 120, Columns: 1, Panels: panels}
	return &exhibit{Name: "take", Title: "One take", Caption: caption + ".", Figure: figure}
}

// waveform goes along the peaks, and back along the troughs, of a sound that begins at a time.
func waveform(outline study.Outline, start float64) chart.Panel {
	series := chart.Series{Name: "outline", Unlisted: true, Style: chart.Solid}
	for i, peak := range outline.Peaks {
		series.Add(start+float64(i)*outline.Stretch, float64(peak))
	}
	for i, trough := range slices.Backward(outline.Troughs) {
		series.Add(start+float64(i)*outline.Stretch, float64(trough))
	}
	return chart.Panel{
		X:      chart.Axis{Label: "Time (s)", Min: start, Max: start + outline.Seconds},
		Y:      chart.Axis{Label: "Amplitude (full scale)"},
		Series: []chart.Series{series},
	}
}

func featureVector(take study.Example) chart.Panel {
	stems := chart.Series{Style: chart.Dots(0)}
	stems.Style.Stems = true
	for i, value := range slices.Concat(take.Features...) {
		stems.Add(float64(i+1), value)
	}
	if take.Width > 100 {
		stems.Style = chart.Fine(0)
	}
	x, y := numbering("Feature", take.Width), chart.Axis{Label: "Value", FromZero: true}
	return chart.Panel{X: x, Y: y, Series: []chart.Series{stems}}
}

func featurePicture(take study.Example) chart.Panel {
	heat := &chart.Heat{Min: -3, Max: 3, Label: "Standard deviations from the mean", Palette: chart.Diverging}
	heat.Rows = slices.Clone(take.Features)
	slices.Reverse(heat.Rows)
	return chart.Panel{X: numbering("Frame", take.Frames), Y: numbering("Feature", take.Width), Heat: heat}
}

// numbering is an axis of things counted from 1.
func numbering(label string, n int) chart.Axis {
	return chart.Axis{Label: label, Min: 0.5, Max: float64(n) + 0.5, Whole: true}
}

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
	panel := waveform(outline, start)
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
	if heard.Clock != "" {
		caption += " In a sample of them, " + heard.Clock + "."
	}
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
