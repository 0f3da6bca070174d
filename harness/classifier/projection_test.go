package classifier_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

func TestWhiteningGivesTheIdentityCovariance(t *testing.T) {
	for _, frames := range []int{1, 7} {
		users := crowd(6, 5, frames, 3)
		transform, err := classifier.Projection{Type: "whiten"}.Learn(named("other", users))
		if err != nil {
			t.Fatal(err)
		}
		n := 6 * 5 * frames
		rows := mat.NewDense(n, 3, nil)
		for k, take := range slice.Map(slices.Concat(users...), transform.Apply) {
			for i, value := range take.Data {
				rows.Set(k*frames+i%frames, i/frames, float64(value))
			}
		}
		var got mat.SymDense
		stat.CovarianceMatrix(&got, rows, nil)
		got.ScaleSym(float64(n-1)/float64(n), &got)
		if !mat.EqualApprox(&got, mat.NewDiagDense(3, []float64{1, 1, 1}), 1e-5) {
			t.Errorf("%d frames: covariance\n%v", frames, mat.Formatted(&got))
		}
	}
}

func TestProjectionsKeepTheRightDirection(t *testing.T) {
	// The first feature has variances of 100 within users and 0 between; the second, 1 and 9.
	users := [][]feature.Matrix{
		vectorTakes(2, 10, 4, -10, 4, 10, 2, -10, 2),
		vectorTakes(2, 10, -4, -10, -4, 10, -2, -10, -2),
	}
	for projection, want := range map[classifier.Projection]float64{
		{Type: "whiten", Dimensions: 1}:   20.0 / 10,
		{Type: "lda"}:                     6,
		{Type: "lda", Dimensions: 9}:      6,
		{Type: "lda", Shrinkage: 1.0 / 3}: 6 / math.Sqrt(2.0/3+50.5/3),
	} {
		transform, err := projection.Learn(named("other", users))
		if err != nil {
			t.Fatal(err)
		}
		got := transform.Apply(feature.Vector([]float32{20, 6}))
		if got.Width != 1 || math.Abs(math.Abs(float64(got.Data[0]))-want) > 1e-5 {
			t.Errorf("%+v: got %v, want %v or its negative", projection, got.Data, want)
		}
	}
}
