package report

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/wording"
)

// mostCells is as many columns or rows as a picture of features needs.
const mostCells = 900

func (r *report) example() *exhibit {
	take := r.Sounds.Example
	if len(take.Signal.Samples) == 0 {
		return nil
	}
	panels := []chart.Panel{waveform(take.Signal)}
	caption := "The waveform of " + take.Path
	features := wording.Count(take.Features.Width, "feature")
	switch frames := take.Features.Frames; {
	case frames == 1:
		panels = append(panels, featureVector(take.Features))
		caption += ", and the one vector of " + features + " made from it"
	case frames > 1:
		panels = append(panels, featurePicture(take.Features))
		caption += ", and its " + wording.Count(frames, "frame") + " of " + features +
			". Each feature is drawn against its own mean and standard deviation over the take"
	}
	figure := &chart.Figure{Width: chart.Page, RowHeight: 120, Columns: 1, Panels: panels}
	return &exhibit{Name: "take", Title: "One take", Caption: caption + ".", Figure: figure}
}

// waveform outlines the extremes of short stretches, which looks like all the samples.
func waveform(signal audio.Signal) chart.Panel {
	const stretches = 500
	series := chart.Series{Style: chart.Solid}
	var troughs []chart.XY
	start, rate := 0, float64(signal.Rate)
	for stretch := range slices.Chunk(signal.Samples, len(signal.Samples)/stretches+1) {
		series.Add(float64(start)/rate, float64(slices.Max(stretch)))
		troughs = append(troughs, chart.XY{X: float64(start) / rate, Y: float64(slices.Min(stretch))})
		start += len(stretch)
	}
	slices.Reverse(troughs)
	series.Points = append(series.Points, troughs...)
	return chart.Panel{
		X:      chart.Axis{Label: "Time (s)", Max: float64(start) / rate},
		Y:      chart.Axis{Label: "Amplitude (full scale)"},
		Series: []chart.Series{series},
	}
}

func featureVector(vector feature.Matrix) chart.Panel {
	stems := chart.Series{Style: chart.Dots(0)}
	for i, value := range vector.Data {
		stems.Add(float64(i+1), float64(value))
		stems.Bars = append(stems.Bars, [2]chart.XY{{X: float64(i + 1)}, stems.Points[i]})
	}
	if vector.Width > 100 {
		stems.Style, stems.Bars = chart.Fine(0), nil
	}
	x, y := numbering("Feature", vector.Width), chart.Axis{Label: "Value"}
	return chart.Panel{X: x, Y: y, Series: []chart.Series{stems}}
}

func featurePicture(features feature.Matrix) chart.Panel {
	heat := &chart.Heat{Min: -3, Max: 3, Label: "Standard deviations from the mean", Palette: chart.Diverging}
	rows, columns := min(features.Width, mostCells), min(features.Frames, mostCells)
	for r := rows - 1; r >= 0; r-- {
		row := make([]float64, columns)
		for c := range row {
			row[c] = float64(features.At(c*features.Frames/columns, r*features.Width/rows))
		}
		mean, deviation := stat.PopMeanStdDev(row, nil)
		for c := range row {
			row[c] = (row[c] - mean) / deviation
		}
		heat.Rows = append(heat.Rows, row)
	}
	return chart.Panel{X: numbering("Frame", features.Frames), Y: numbering("Feature", features.Width), Heat: heat}
}

// numbering is an axis of things counted from 1.
func numbering(label string, n int) chart.Axis {
	return chart.Axis{Label: label, Min: 0.5, Max: float64(n) + 0.5, Whole: true}
}
