package classifier

import (
	"context"
	"fmt"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/learn/logistic"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("logistic", "Multinomial logistic regression with an L2 penalty. The score is the log odds of "+
		"the user against the other users. It needs one vector for each take.", setting.New[Logistic]())
}

// Logistic is multinomial logistic regression.
type Logistic struct {
	C float64 `key:"c" default:"1" min:"0.000001" max:"1000000" help:"The inverse of the penalty's strength. Higher fits the training takes more closely."`
}

// mostLogits bounds the takes times the users, with which the time of a fit grows.
const mostLogits = 200_000_000

// Needs implements [Fitter].
func (c *Logistic) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *Logistic) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	set, err := newClassSet(enrolled, others, false)
	if err != nil {
		return nil, fmt.Errorf("logistic: %w", err)
	}
	vectors, classes := flatten(set.others)
	model, err := logistic.Fit(ctx, vectors, classes, c.C)
	if err != nil {
		return nil, fmt.Errorf("logistic: %w", err)
	}
	newcomers := make([][]float64, len(set.newcomers))
	err = parallel.For(ctx, len(newcomers), func(i int) (err error) {
		newcomers[i], err = model.NewClass(ctx, set.newcomers[i])
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("logistic: %w", err)
	}
	return &linearScorer{set.space, append(model.Weights, newcomers...), set.enrolled, len(others)}, nil
}

// Estimate implements [Estimator].
func (c *Logistic) Estimate(s Size) (Cost, error) {
	const passes, alone = 200, 3 // a class that is fitted alone shares none of the work
	if most := mostLogits / max(s.Others.Users, 1); s.Others.Takes > most {
		return Cost{}, fmt.Errorf("logistic learns from at most %d takes of %d users, not %d; %s",
			most, s.Others.Users, s.Others.Takes, fewerTakes)
	}
	cost, classes := plainCost(s), s.Others.Users
	if s.Disjoint {
		classes += alone * s.Enrolled.Users
	}
	cost.Train = passes * float64(classes*s.Others.Takes) * float64(2*s.Width+callCost)
	return cost, nil
}

// Describe implements [setting.Describer].
func (*Logistic) Describe() []string {
	return []string{"Tests were scored by multinomial logistic regression with an L2 penalty and C = {c}, on " +
		"standardised features, trained to separate each user from {rivals}"}
}
