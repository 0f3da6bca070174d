package classifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/learn/uncertain"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("uncertain-plda", "Heavy-tailed probabilistic LDA for the preset response. Each value counts "+
		"by its own uncertainty, so a noisy band counts for less. It learns from other users.",
		setting.New[UncertainPLDA]())
	RegisterStored("uncertain-plda", &uncertainScorer{})
}

// UncertainPLDA is [PLDA] with heavy tails, for levels in dB whose errors have known variances.
type UncertainPLDA struct {
	Shrinkage float64 `key:"shrinkage" default:"0" min:"0" max:"1" help:"How far the covariances are moved towards a multiple of the identity matrix. This adds to the shrinkage that earmark applies when there are few takes."`
	Freedom   float64 `key:"freedom" default:"10" min:"1" max:"1000" help:"Degrees of freedom. Fewer make heavier tails; many make a Gaussian."`
}

// Needs implements [Fitter].
func (c *UncertainPLDA) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *UncertainPLDA) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	isExact := func(take feature.Matrix) bool { return take.Variances == nil }
	if slices.ContainsFunc(slices.Concat(takesOf(slices.Concat(enrolled, others))...), isExact) {
		return nil, errors.New("uncertain-plda needs the uncertainty of each feature; use preset: response " +
			"without project, or choose plda")
	}
	if _, err := backgroundScatter(takesOf(others), true); err != nil { // for its checks
		return nil, fmt.Errorf("uncertain-plda: %w", err)
	}
	population, err := uncertain.Learn(takesOf(others), c.Shrinkage)
	if err != nil {
		return nil, fmt.Errorf("uncertain-plda: %w", err)
	}
	s := &uncertainScorer{*population, make([]uncertain.User, len(enrolled)), c.Freedom}
	for i, user := range enrolled {
		s.Users[i], err = population.Enrol(user.Takes)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Estimate implements [Estimator].
func (c *UncertainPLDA) Estimate(s Size) (Cost, error) {
	cost, err := covarianceCost(s)
	squares := float64(s.Width * s.Width * s.Enrolled.Users)
	cost.Score, cost.Models = 4*float64(s.Width)*squares, 8*squares
	cost.Train += 50 * float64(s.Width*s.Enrolled.Users) * squares
	return cost, err
}

type uncertainScorer struct {
	Population uncertain.Population `stored:"population"` // what was learnt from the other users
	Users      []uncertain.User     `stored:"users"`      // one for each enrolled user
	Freedom    float64              `stored:"freedom"`    // of the Student-t distributions
}

func (s *uncertainScorer) Score(take feature.Matrix, wanted []bool, scores []float64) {
	if take.Variances == nil {
		take.Variances = make([]float32, len(take.Data))
	}
	test := s.Population.Test(take)
	for i, user := range s.Users {
		if wanted[i] {
			scores[i] = bounded(test.Score(user, s.Freedom))
		}
	}
}

// Describe implements [setting.Describer].
func (*UncertainPLDA) Describe() []string {
	return []string{"Tests were scored by heavy-tailed PLDA with {freedom} degrees of freedom, learnt from " +
		"{others}, in which each value counts by how well it was measured", shrinkageClause}
}
