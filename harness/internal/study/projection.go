package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

// Map places a sample of the takes on the first two principal components of their features.
type Map struct {
	Takes     []MappedTake `stored:"takes"`
	Explained [2]float64   `stored:"explained"` // each component's share of the variance
	Frames    bool         `stored:"frames"`    // the takes have several frames, which were summarised
}

// MappedTake is one take and its place.
type MappedTake struct {
	Path    string     `stored:"path"`
	User    string     `stored:"user"`
	Session string     `stored:"session"`
	At      [2]float64 `stored:"at"`
}

// A map shows at most so many users and takes.
const (
	MostMappedUsers = 20
	MostMappedTakes = 400
)

// NewMap places the takes by their features, each of which is standardised first. A take of several
// frames is described by their mean and standard deviation. It is nil where nothing varies.
func NewMap(takes []MappedTake, features []feature.Matrix) *Map {
	otherWidth := func(f feature.Matrix) bool { return f.Width != features[0].Width }
	if len(takes) < 3 || slices.ContainsFunc(features, otherWidth) {
		return nil
	}
	m := &Map{Takes: takes, Frames: slices.ContainsFunc(features, func(f feature.Matrix) bool { return f.Frames > 1 })}
	if m.Frames {
		features = slice.Map(features, feature.Settings{Pool: "mean-sd"}.Pooled)
	}
	columns := standardColumns(features)
	if len(columns) == 0 {
		return nil
	}
	for axis := range m.Explained {
		places := removeComponent(columns)
		m.Explained[axis] = stat.Variance(places, nil) / float64(len(columns))
		for i, place := range places {
			m.Takes[i].At[axis] = place
		}
	}
	return m
}

// standardColumns returns the columns that vary, with a mean of 0 and a standard deviation of 1.
func standardColumns(vectors []feature.Matrix) (columns [][]float64) {
	for i := range vectors[0].Width {
		column := slice.Map(vectors, func(vector feature.Matrix) float64 { return float64(vector.Data[i]) })
		mean, deviation := stat.MeanStdDev(column, nil)
		if deviation > 1e-6*math.Abs(mean) { // more than the rounding of a float32
			floats.AddConst(-mean, column)
			floats.Scale(1/deviation, column)
			columns = append(columns, column)
		}
	}
	return columns
}

// removeComponent subtracts the first principal component from the columns, and returns each row's place
// on it. Power iteration needs no matrix of all pairs of features, of which there may be thousands.
func removeComponent(columns [][]float64) []float64 {
	const rounds, nothing = 200, 1e-12
	direction, weights := make([]float64, len(columns[0])), make([]float64, len(columns))
	for i := range weights {
		weights[i] = math.Sin(float64(i + 1)) // any start that is no special case
	}
	for range rounds {
		clear(direction)
		for i, column := range columns {
			floats.AddScaled(direction, weights[i], column)
		}
		floats.Scale(1/(floats.Norm(direction, 2)+nothing), direction)
		for i, column := range columns {
			weights[i] = floats.Dot(column, direction)
		}
	}
	for i, column := range columns {
		floats.AddScaled(column, -weights[i], direction)
	}
	floats.Scale(floats.Norm(weights, 2), direction)
	return direction
}
