package classifier

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("lda", "Linear discriminant analysis: a mean for each user and one covariance for all. The score "+
		"is the log odds of the user against the other users. It needs one vector for each take.", setting.New[LDA]())
}

// LDA is linear discriminant analysis. A user's prior probability is their share of the takes.
type LDA struct {
	Shrinkage float64 `key:"shrinkage" default:"0.05" min:"0" max:"1" help:"How far the covariance is moved towards a multiple of the identity matrix. Raise it where there are few takes for the number of features."`
}

// Needs implements [Fitter].
func (c *LDA) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *LDA) Fit(_ context.Context, enrolled, others []User) (Scorer, error) {
	set, err := newClassSet(enrolled, others, false)
	if err != nil {
		return nil, fmt.Errorf("lda: %w", err)
	}
	users := slice.Map(slices.Concat(set.others, set.newcomers), func(vectors [][]float32) []feature.Matrix {
		return slice.Map(vectors, feature.Vector)
	})
	s, err := scatterOf(users[:len(others)])
	if err != nil {
		return nil, fmt.Errorf("lda: %w", err)
	}
	means := mat.NewDense(len(s.mean), len(users), nil)
	for class, takes := range users {
		means.SetCol(class, slice.Map(columnsOf(takes), mean))
	}
	slopes, err := c.divide(means, s.within)
	if err != nil {
		return nil, fmt.Errorf("lda: %w", err)
	}
	weights := make([][]float64, len(users))
	for class, takes := range users {
		slope := mat.Col(nil, class, slopes)
		bias := math.Log(float64(len(takes))) - floats.Dot(slope, mat.Col(nil, class, means))/2
		weights[class] = append(slope, bias)
	}
	return &linearScorer{set.space, weights, set.enrolled, len(others)}, nil
}

// divide multiplies the means by the pseudo-inverse of the shrunk covariance.
func (c *LDA) divide(means *mat.Dense, covariance *mat.SymDense) (*mat.Dense, error) {
	const enoughToInvert = 1e-6
	covariance = shrunk(covariance, c.Shrinkage)
	var result mat.Dense
	var factors mat.Cholesky // many times faster than the principal axes
	if c.Shrinkage >= enoughToInvert && factors.Factorize(covariance) {
		return &result, factors.SolveTo(&result, means)
	}
	axes, err := whitening(covariance)
	if err != nil {
		return nil, err
	}
	result.Product(axes, axes.T(), means)
	return &result, nil
}

// Estimate implements [Estimator].
func (c *LDA) Estimate(s Size) (Cost, error) { return covarianceCost(s) }

// Describe implements [setting.Describer].
func (*LDA) Describe() []string {
	return []string{"Tests were scored by linear discriminant analysis on standardised features, trained to " +
		"separate each user from {rivals}", shrinkageClause}
}
