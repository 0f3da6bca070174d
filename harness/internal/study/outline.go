package study

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/feature"
)

// Outline is the extremes of a sound's short stretches. Drawn, it looks like all the samples,
// but nobody can listen to it.
type Outline struct {
	Seconds float64   `stored:"seconds"`
	Stretch float64   `stored:"stretch"` // seconds
	Peaks   []float32 `stored:"peaks"`
	Troughs []float32 `stored:"troughs"`
}

// NewOutline has at most 500 stretches.
func NewOutline(signal audio.Signal) Outline {
	const stretches = 500
	length, rate := len(signal.Samples)/stretches+1, float64(signal.Rate)
	o := Outline{Seconds: float64(len(signal.Samples)) / rate, Stretch: float64(length) / rate}
	for stretch := range slices.Chunk(signal.Samples, length) {
		o.Peaks, o.Troughs = append(o.Peaks, slices.Max(stretch)), append(o.Troughs, slices.Min(stretch))
	}
	return o
}

// Example is one take and its features before pooling.
type Example struct {
	Path     string      `stored:"path"`
	Outline  Outline     `stored:"outline"`
	Frames   int         `stored:"frames"`
	Width    int         `stored:"width"`
	Features [][]float64 `stored:"features"` // by feature and frame; of many frames, an even sample of both
}

// NewExample keeps as many frames and features as a picture can show. Where there are several frames,
// it gives each feature a mean of 0 and a standard deviation of 1.
func NewExample(path string, sound audio.Signal, features feature.Matrix) Example {
	const mostCells = 600
	e := Example{Path: path, Outline: NewOutline(sound), Frames: features.Frames, Width: features.Width}
	rows, columns := min(e.Width, mostCells), min(e.Frames, mostCells)
	if e.Frames == 1 {
		rows = e.Width
	}
	for r := range rows {
		row := make([]float64, columns)
		for c := range row {
			row[c] = float64(features.At(c*e.Frames/columns, r*e.Width/rows))
		}
		if e.Frames > 1 {
			mean, deviation := stat.PopMeanStdDev(row, nil)
			floats.AddConst(-mean, row)
			floats.Scale(1/deviation, row)
		}
		e.Features = append(e.Features, row)
	}
	return e
}
