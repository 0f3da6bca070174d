package classifier

import (
	"context"
	"errors"
	"fmt"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/learn/svm"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("one-class-svm", "A support vector machine with an RBF kernel around the user's own takes. "+
		"The score is its decision value. It needs one vector for each take.", setting.New[OneClassSVM]())
	RegisterStored("one-class-svm", &oneClassModel{})
}

// OneClassSVM learns from one user's takes alone, standardised by their mean and sample standard deviation.
type OneClassSVM struct {
	Nu    float64 `key:"nu" default:"0.5" min:"0.001" max:"0.999" help:"About this share of the training takes is left outside the boundary."`
	Gamma float64 `key:"gamma" default:"0" min:"0" max:"10000" help:"The kernel is exp(-gamma d²), where d is the distance between standardised vectors. 0 means 1 over the number of features."`
}

// Needs implements [Fitter].
func (c *OneClassSVM) Needs() Needs { return Needs{Vectors: true, Spread: true} }

// Fit implements [Fitter].
func (c *OneClassSVM) Fit(ctx context.Context, enrolled, _ []User) (Scorer, error) {
	return TrainEach(ctx, c, nil, enrolled)
}

// Train implements [Classifier].
func (c *OneClassSVM) Train(ctx context.Context, takes []feature.Matrix) (Model, error) {
	if len(takes) < 2 {
		return nil, errors.New("one-class-svm: one training take has no spread to standardise by; " +
			"train on more takes, or choose knn")
	}
	space := vectorSpace{Standard: standardising(takes)}
	vectors := slice.Map(takes, space.vector)
	machine, err := svm.TrainOneClass(ctx, vectors, c.Nu, gammaFor(c.Gamma, vectors))
	if err != nil {
		return nil, fmt.Errorf("one-class-svm: %w", err)
	}
	return &oneClassModel{space, machine}, nil
}

// Estimate implements [Estimator].
func (c *OneClassSVM) Estimate(s Size) (Cost, error) {
	if s.Longest > mostSVMTakes {
		return Cost{}, fmt.Errorf("one-class-svm learns from at most %d takes of a user, not %d; "+
			"set protocol.train_takes", mostSVMTakes, s.Longest)
	}
	cost := plainCost(s)
	cost.Score = float64(s.Enrolled.Takes * (s.Width + 40))
	cost.Train = 2 * float64(s.Longest) * cost.Score
	return cost, nil
}

type oneClassModel struct {
	Space   vectorSpace   `stored:"space"` // standardises a take
	Machine *svm.Machines `stored:"svm"`   // with one machine
}

func (m *oneClassModel) Score(test feature.Matrix) float64 {
	var score [1]float64
	m.Machine.Decide(m.Space.vector(test), []bool{true}, score[:])
	return score[0]
}

// Describe implements [setting.Describer].
func (*OneClassSVM) Describe() []string {
	return []string{"Each user was modelled by a one-class support vector machine with an RBF kernel and " +
		"nu = {nu}, on features standardised on that user's takes"}
}
