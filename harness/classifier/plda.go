package classifier

import (
	"context"
	"fmt"
	"math"

	"github.com/tphakala/simd/f32"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("plda", "Two-covariance probabilistic LDA, learnt from the background users: "+
		"the log-likelihood ratio of the same user against another. It needs one vector for each take.",
		setting.New[PLDA]())
	RegisterStored("plda", &pldaModel{})
	RegisterStored("plda space", &pldaSpace{})
}

// PLDA takes a vector to be its user's point plus noise, both Gaussian.
type PLDA struct {
	Shrinkage       float64 `key:"shrinkage" default:"0.01" min:"0" max:"1" help:"How far each covariance is moved towards a multiple of the identity matrix. Raise it where the background has few takes for its number of features."`
	NormaliseLength bool    `key:"normalise_length" default:"true" help:"First whiten the vectors and scale them to the same length. This limits the effect of outliers."`
}

// Needs implements [Fitter].
func (c *PLDA) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *PLDA) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	space, between, err := c.diagonalise(takesOf(others))
	if err != nil {
		return nil, fmt.Errorf("plda: %w", err)
	}
	return TrainEach(ctx, between, space, enrolled)
}

func (c *PLDA) diagonalise(users [][]feature.Matrix) (*pldaSpace, pldaVariances, error) {
	s, err := backgroundScatter(users, true)
	if err != nil {
		return nil, nil, err
	}
	space := new(pldaSpace)
	if c.NormaliseLength {
		axes, err := whitening(shrunk(s.total(), c.Shrinkage))
		if err != nil {
			return nil, nil, err
		}
		space.Sphere = newAffine(s.mean, axes)
		onSphere := slice.Map(users, func(takes []feature.Matrix) []feature.Matrix { return applyAll(space, takes) })
		if s, err = scatterOf(onSphere); err != nil {
			return nil, nil, err
		}
	}
	// Each user's mean has used up one degree of freedom.
	s.within.ScaleSym(float64(s.frames)/float64(s.frames-s.users), s.within)
	between, axes, err := discriminants(shrunk(s.within, c.Shrinkage), shrunk(s.between, c.Shrinkage))
	if err != nil {
		return nil, nil, err
	}
	space.Diagonal = newAffine(s.mean, axes)
	return space, between, nil
}

// Estimate implements [Estimator].
func (c *PLDA) Estimate(s Size) (Cost, error) { return covarianceCost(s) }

// pldaSpace is where a user's takes vary by 1 in every direction, independently. Either step may be nil.
type pldaSpace struct {
	Sphere   *affine `stored:"whitening"` // before each vector is given length 1
	Diagonal *affine `stored:"diagonal"`
}

func (s *pldaSpace) Apply(take feature.Matrix) feature.Matrix {
	take = asVector(take)
	if s.Sphere != nil {
		take = s.Sphere.Apply(take)
		f32.Normalize(take.Data, take.Data)
	}
	if s.Diagonal != nil {
		take = s.Diagonal.Apply(take)
	}
	return take
}

// pldaVariances are those of users' points along each axis of a [pldaSpace].
type pldaVariances []float64

func (between pldaVariances) Train(_ context.Context, takes []feature.Matrix) (Model, error) {
	n := float64(len(takes))
	model := &pldaModel{Square: make([]float32, len(between)), Linear: make([]float32, len(between))}
	for i, average := range slice.Map(columnsOf(takes), mean) {
		prior := max(0, between[i])
		posterior := prior / (1 + n*prior)
		// A test is drawn from N(expected, same) if it is this user's, and from N(0, other) if not.
		expected, same, other := n*posterior*average, 1+posterior, 1+prior
		model.Square[i] = float32((1/other - 1/same) / 2)
		model.Linear[i] = float32(expected / same)
		model.Constant += (math.Log(other/same) - expected*expected/same) / 2
	}
	return model, nil
}

// pldaModel is the log-likelihood ratio as a polynomial in the test's values.
type pldaModel struct {
	Square   []float32 `stored:"square"`
	Linear   []float32 `stored:"linear"`
	Constant float64   `stored:"constant"`
}

func (m *pldaModel) Score(test feature.Matrix) float64 {
	square, linear := m.Square[:len(test.Data)], m.Linear[:len(test.Data)]
	sum := m.Constant
	for i, x := range test.Data {
		sum += float64((square[i]*x + linear[i]) * x)
	}
	return bounded(sum)
}

// Describe implements [setting.Describer].
func (*PLDA) Describe() []string {
	return []string{
		"Tests were scored by two-covariance PLDA, learnt from {others}",
		"{normalise_length:?}, after whitening and length normalisation", shrinkageClause,
	}
}
