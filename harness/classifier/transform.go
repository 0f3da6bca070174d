package classifier

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

func init() {
	RegisterStored("scaling", &scaling{})
	RegisterStored("affine", &affine{})
}

// applyAll passes takes through a transform, which may be nil.
func applyAll(transform Transform, takes []feature.Matrix) []feature.Matrix {
	if transform == nil {
		return takes
	}
	return slice.Map(takes, transform.Apply)
}

// scaling subtracts each feature's centre and multiplies by its gain.
type scaling struct {
	Centre []float32 `stored:"centre"`
	Gain   []float32 `stored:"gain"`
}

// Scaling returns the transform that subtracts each feature's centre, and multiplies by its gain.
func Scaling(centres, gains []float32) Transform { return &scaling{centres, gains} }

// standardising gives each feature a mean of 0 and a sample standard deviation of 1 over the takes.
func standardising(takes []feature.Matrix) *scaling {
	columns := columnsOf(takes)
	return &scaling{slice.Convert[float32](slice.Map(columns, mean)), reciprocals(slice.Map(columns, deviation))}
}

func (s *scaling) Apply(take feature.Matrix) feature.Matrix {
	scaled := centred(take, s.Centre)
	if take.Frames == 1 {
		f32.Mul(scaled.Data, scaled.Data, s.Gain)
		return scaled
	}
	for i, gain := range s.Gain {
		f32.Scale(scaled.Column(i), scaled.Column(i), gain)
	}
	return scaled
}

func centred(take feature.Matrix, centre []float32) feature.Matrix {
	moved := feature.NewMatrix(take.Frames, take.Width)
	if take.Frames == 1 {
		f32.Sub(moved.Data, take.Data, centre)
		return moved
	}
	for i, value := range centre {
		f32.AddScalar(moved.Column(i), take.Column(i), -value)
	}
	return moved
}

// affine subtracts a centre from each frame and projects it on some axes.
type affine struct {
	Centre []float32   `stored:"centre"`
	Axes   [][]float32 `stored:"axes"`
}

// newAffine takes the axes from the columns of a matrix.
func newAffine(centre []float64, axes mat.Matrix) *affine {
	_, count := axes.Dims()
	a := &affine{slice.Convert[float32](centre), make([][]float32, count)}
	for j := range a.Axes {
		a.Axes[j] = slice.Convert[float32](mat.Col(nil, j, axes))
	}
	return a
}

func (a *affine) Apply(take feature.Matrix) feature.Matrix {
	take = centred(take, a.Centre)
	projected := feature.NewMatrix(take.Frames, len(a.Axes))
	if take.Frames == 1 {
		f32.DotProductBatch(projected.Data, a.Axes, take.Data)
		return projected
	}
	for j, axis := range a.Axes {
		for i, weight := range axis {
			f32.AddScaled(projected.Column(j), weight, take.Column(i))
		}
	}
	return projected
}

const compressClause = "{compress:?}, after compressing each value by asinh"

// vectorSpace compresses a take's vector, and then standardises it. Either step may be nil.
type vectorSpace struct {
	Units    []float32 `stored:"units"` // each feature's gain before compression
	Standard *scaling  `stored:"standard"`
}

func (s *vectorSpace) Apply(take feature.Matrix) feature.Matrix {
	take = feature.Vector(slices.Clone(asVector(take).Data))
	for i, unit := range s.Units {
		take.Data[i] = float32(math.Asinh(float64(take.Data[i]) * float64(unit)))
	}
	if s.Standard != nil {
		take = s.Standard.Apply(take)
	}
	return take
}

// vector returns a take's values in this space.
func (s *vectorSpace) vector(take feature.Matrix) []float32 { return s.Apply(take).Data }
