package report

import (
	"slices"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
)

func (r *report) example() *exhibit {
	take := r.Sounds.Example
	if len(take.Outline.Peaks) == 0 {
		return nil
	}
	panels := []chart.Panel{waveform(take.Outline)}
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

// waveform goes along the peaks, and back along the troughs.
func waveform(outline study.Outline) chart.Panel {
	series := chart.Series{Name: "outline", Unlisted: true, Style: chart.Solid}
	for i, peak := range outline.Peaks {
		series.Add(float64(i)*outline.Stretch, float64(peak))
	}
	for i, trough := range slices.Backward(outline.Troughs) {
		series.Add(float64(i)*outline.Stretch, float64(trough))
	}
	return chart.Panel{
		X:      chart.Axis{Label: "Time (s)", Max: outline.Seconds},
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
