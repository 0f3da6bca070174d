package pipeline

import (
	"context"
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
	Users   int      `stored:"users"` // the scorer's last columns
	Share   float64  `stored:"share"`
	Spreads []Spread `stored:"spreads"` // of the impostor scores of each enrolled user
}

// Spread locates a set of impostor scores.
type Spread struct {
	Mean float64 `stored:"mean"`
	SD   float64 `stored:"sd"`
}

// learn scores an even sample of the background's takes against each enrolled user.
func (n *Normalisation) learn(
	ctx context.Context, r *Recogniser, enrolled, cohort int, background []classifier.User,
) (*Cohort, error) {
	var takes []feature.Matrix
	for _, user := range background {
		takes = append(takes, slice.Filter(user.Takes, hasFrames)...)
	}
	takes = slice.Sample(takes, mostImpostorTakes)

	wanted := append(slices.Repeat([]bool{true}, enrolled), make([]bool, cohort)...)
	rows := make([][]float64, len(takes))
	err := parallel.For(ctx, len(takes), func(i int) error {
		rows[i] = make([]float64, len(wanted))
		r.Scorer.Score(r.project(takes[i]), wanted, rows[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	c := &Cohort{Users: cohort, Share: n.Share}
	for user := range enrolled {
		c.Spreads = append(c.Spreads, c.spread(slice.Map(rows, func(row []float64) float64 { return row[user] })))
	}
	return c, nil
}

// normalise replaces the enrolled users' raw scores of one test, which the cohort's follow.
func (c *Cohort) normalise(scores []float64) {
	ofTest := c.spread(scores[len(c.Spreads):])
	for user, ofUser := range c.Spreads {
		scores[user] = (ofTest.z(scores[user]) + ofUser.z(scores[user])) / 2
	}
}

// spread sorts the scores, and locates the highest of them.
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
