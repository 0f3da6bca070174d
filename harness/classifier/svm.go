package classifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/learn/svm"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("svm", "A support vector machine with an RBF kernel for each user, against the other users. "+
		"The score is its decision value. It needs one vector for each take.", setting.New[SVM]())
	RegisterStored("svm", &svmScorer{})
}

// SVM is the support vector machine, one user against the rest.
type SVM struct {
	C        float64 `key:"c" default:"1" min:"0.000001" max:"10000" help:"The cost of a training take inside the margin. Higher fits the training takes more closely."`
	Gamma    float64 `key:"gamma" default:"0" min:"0" max:"10000" help:"The kernel is exp(-gamma d²), where d is the distance between standardised vectors. 0 means 1 over the number of features."`
	Compress bool    `key:"compress" default:"false" help:"First replace x by asinh(x/m), where m is the median absolute value of that feature among the other users. This is like a logarithm, but allows negative timings."`
	HalfLife float64 `key:"half_life" default:"0" min:"0" unit:"takes" help:"For users who change with practice: the weight of a user's training take halves with every half_life later takes, in order of session and take. With 0, all weights are equal."`
}

// mostSVMTakes bounds a time that grows with the square of the takes.
const mostSVMTakes = 200_000

// Needs implements [Fitter].
func (c *SVM) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *SVM) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	set, err := newClassSet(enrolled, others, c.Compress)
	if err != nil {
		return nil, fmt.Errorf("svm: %w", err)
	}
	byClass := slices.Concat(set.others, set.newcomers)
	vectors, classes := flatten(byClass)
	var weights []float64
	for _, own := range byClass {
		weights = append(weights, recencyWeights(len(own), c.HalfLife)...)
	}
	cost := func(user, vector int) float64 {
		switch {
		case classes[vector] == int(set.enrolled[user]):
			return c.C * weights[vector]
		case classes[vector] < len(others):
			return -c.C
		}
		return 0
	}
	machines, err := svm.Train(ctx, vectors, gammaFor(c.Gamma, vectors), len(enrolled), cost)
	if err != nil {
		return nil, fmt.Errorf("svm: %w", err)
	}
	return &svmScorer{set.space, machines}, nil
}

func gammaFor(setting float64, vectors [][]float32) float64 {
	return cmp.Or(setting, 1/float64(len(vectors[0])))
}

// Estimate implements [Estimator].
func (c *SVM) Estimate(s Size) (Cost, error) {
	takes := s.allTakes()
	if takes > mostSVMTakes {
		return Cost{}, fmt.Errorf("svm learns from at most %d takes, not %d; %s", mostSVMTakes, takes, fewerTakes)
	}
	cost, changedWeights := plainCost(s), 4*s.Enrolled.Takes+100*s.Enrolled.Users
	if takes <= svm.MostKept {
		cost.Fitting += float64(4 * takes * takes)
	} else {
		changedWeights *= 2 // each needs its kernel values anew
	}
	cost.Train, cost.Score = float64(changedWeights*takes)*float64(s.Width+20), float64(takes*(3*s.Width+40))
	cost.Models = float64(8 * s.Width * takes)
	return cost, nil
}

// svmScorer has a machine for each user.
type svmScorer struct {
	Space    vectorSpace   `stored:"space"` // standardises a take
	Machines *svm.Machines `stored:"svm"`   // one for each user
}

func (s *svmScorer) Score(test feature.Matrix, wanted []bool, scores []float64) {
	s.Machines.Decide(s.Space.vector(test), wanted, scores)
}

// Describe implements [setting.Describer].
func (*SVM) Describe() []string {
	return []string{"A support vector machine with an RBF kernel and C = {c} separated each user from {rivals}, " +
		"on standardised features", compressClause, halfLifeClause}
}
