package system

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
)

// Normalisation is adaptive symmetric score normalisation: the mean of two z-scores, one
// among the test's best scores against the background users' models, and one among the
// model's best scores against their takes.
type Normalisation struct {
	Type  string  `key:"type" default:"as-norm" oneof:"as-norm" help:"Adaptive symmetric normalisation."`
	Share float64 `key:"share" default:"0.5" min:"0.001" max:"1" help:"The share of the background's scores, the highest, that a score is measured against. 1 is plain symmetric normalisation."`
}

const (
	fewestCohortScores = 5   // fewer give no usable spread
	mostImpostorTakes  = 500 // more cost time and change little
)

// Cohort is what normalising needs to know of the background.
type Cohort struct {
	Models  []classifier.Model // of the background users
	Share   float64
	Spreads []Spread // of the impostor scores of each enrolled model
}

// Spread locates a set of impostor scores.
type Spread struct{ Mean, SD float64 }

// impostorTakes is an even sample of the background's usable takes.
func impostorTakes(background []User) []feature.Matrix {
	all := slices.Concat(slice.Map(background, func(u User) []feature.Matrix { return u.Takes })...)
	return slice.Sample(slices.DeleteFunc(all, func(take feature.Matrix) bool { return take.Frames == 0 }), mostImpostorTakes)
}

func (n *Normalisation) cohort(ctx context.Context, background, enrolled []classifier.Model, impostors []feature.Matrix) (*Cohort, error) {
	background = slices.DeleteFunc(background, func(m classifier.Model) bool { return m == nil })
	if len(background) < 2 {
		return nil, errors.New("normalise needs at least two background users with training takes")
	}
	c := &Cohort{background, n.Share, make([]Spread, len(enrolled))}
	return c, parallel.For(ctx, len(enrolled), func(i int) error {
		if enrolled[i] != nil {
			c.Spreads[i] = c.spread(slice.Map(impostors, enrolled[i].Score))
		}
		return nil
	})
}

// normaliser returns the mapping for one test's raw scores. A nil cohort leaves them as they are.
func (c *Cohort) normaliser(test feature.Matrix) func(model int, raw float64) float64 {
	if c == nil {
		return func(_ int, raw float64) float64 { return raw }
	}
	scores := make([]float64, len(c.Models))
	for i, model := range c.Models {
		scores[i] = model.Score(test)
	}
	ofTest := c.spread(scores)
	return func(model int, raw float64) float64 { return (ofTest.z(raw) + c.Spreads[model].z(raw)) / 2 }
}

func (c *Cohort) spread(scores []float64) Spread {
	slices.Sort(scores)
	top := max(int(math.Ceil(c.Share*float64(len(scores)))), fewestCohortScores)
	return spreadOf(scores[max(len(scores)-top, 0):])
}

// spreadOf gives scores that never vary an SD of 1, so that z-scores stay finite.
func spreadOf(scores []float64) Spread {
	mean, sd := stat.PopMeanStdDev(scores, nil)
	if !(sd > 1e-12*math.Abs(mean)) {
		sd = 1
	}
	return Spread{mean, sd}
}

func (s Spread) z(score float64) float64 { return (score - s.Mean) / s.SD }
