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

func (c *Logistic) checkSize(s Size) error {
	if most := mostLogits / max(s.Others.Users, 1); s.Others.Takes > most {
		return fmt.Errorf("logistic learns from at most %d takes of %d users, not %d; %s",
			most, s.Others.Users, s.Others.Takes, fewerTakes)
	}
	return nil
}

// Fit implements [Fitter].
func (c *Logistic) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	if err := c.checkSize(Size{Others: amountOf(others)}); err != nil {
		return nil, err
	}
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

// Cost implements [Coster].
func (c *Logistic) Cost(width, trainingFrames, users int) (train, score float64) {
	return logisticClassCost(width, trainingFrames*users), linearScoreCost(width, users)
}

func (c *Logistic) newcomerCost(width, trainingFrames, users int, background Background) (train, score float64) {
	const alone = 3 // a class that is fitted alone shares none of the work
	classes := alone + float64(background.Users)/float64(users)
	train = classes * logisticClassCost(width, trainingFrames+background.Frames)
	return train, linearScoreCost(width, users+background.Users)
}

func logisticClassCost(width, takes int) float64 {
	const passes = 200
	return passes * float64(takes) * float64(2*width+100)
}

// Describe implements [setting.Describer].
func (*Logistic) Describe() []string {
	return []string{"Tests were scored by multinomial logistic regression with an L2 penalty and C = {c}, on " +
		"standardised features, trained to separate each user from {rivals}"}
}
