package pipeline

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
)

// Normalisation is adaptive symmetric score normalisation: the mean of two z-scores, one
// among the test's best scores against the background users' models, and one among the
// model's best scores against their takes.
type Normalisation struct {
	Type  string  `key:"type" default:"as-norm" oneof:"as-norm" help:"Adaptive symmetric normalisation."`
	Share float64 `key:"share" default:"0.5" min:"0.001" max:"1" help:"A score is normalised against this share of the cohort's scores, the highest ones. 1 is plain symmetric normalisation."`
}

const (
	fewestCohortScores = 5   // fewer give no usable spread
	mostImpostorTakes  = 500 // more cost time and change little
)

// Cohort is what normalising needs to know of the background.
type Cohort struct {
	Users   int      `stored:"users"` // the scorer's last columns; 0 for the other enrolled users
	Share   float64  `stored:"share"`
	Spreads []Spread `stored:"spreads"` // of the impostor scores of each enrolled user
}

// Spread locates a set of impostor scores.
type Spread struct {
	Mean float64 `stored:"mean"`
	SD   float64 `stored:"sd"`
}

// learn scores an even sample of the background's takes against each enrolled user but their own.
func (n *Normalisation) learn(
	ctx context.Context, r *Recogniser, enrolled []classifier.User, cohort int, background []classifier.User,
) (*Cohort, error) {
	type impostor struct {
		name string
		take feature.Matrix
	}
	var impostors []impostor
	for _, user := range background {
		for _, take := range slice.Filter(user.Takes, hasFrames) {
			impostors = append(impostors, impostor{user.Name, take})
		}
	}
	impostors = slice.Sample(impostors, mostImpostorTakes)

	wanted := append(slices.Repeat([]bool{true}, len(enrolled)), make([]bool, cohort)...)
	rows := make([][]float64, len(impostors))
	err := parallel.For(ctx, len(impostors), func(i int) error {
		rows[i] = make([]float64, len(wanted))
		r.Scorer.Score(r.project(impostors[i].take), wanted, rows[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	c := &Cohort{Users: cohort, Share: n.Share}
	for u, user := range enrolled {
		var scores []float64
		for i, row := range rows {
			if impostors[i].name != user.Name {
				scores = append(scores, row[u])
			}
		}
		slices.Sort(scores)
		c.Spreads = append(c.Spreads, spreadOf(scores[c.lowestKept(len(scores)):]))
	}
	return c, nil
}

// lowestKept is where the highest of n ascending scores begin.
func (c *Cohort) lowestKept(n int) int {
	return max(n-max(int(math.Ceil(c.Share*float64(n))), fewestCohortScores), 0)
}

// normalise replaces the enrolled users' raw scores of one test, which the cohort's follow.
func (c *Cohort) normalise(scores []float64) {
	ofTest := c.locate(scores)
	for user, ofUser := range c.Spreads {
		scores[user] = (ofTest(scores[user]).z(scores[user]) + ofUser.z(scores[user])) / 2
	}
}

// locate returns the spread of a test's highest scores against the cohort of a user, given that user's own score.
func (c *Cohort) locate(scores []float64) func(own float64) Spread {
	if c.Users > 0 {
		cohort := slices.Sorted(slices.Values(scores[len(c.Spreads):]))
		spread := spreadOf(cohort[c.lowestKept(len(cohort)):])
		return func(float64) Spread { return spread }
	}
	top := slices.Sorted(slices.Values(scores))[c.lowestKept(len(scores)-1):] // one more than are kept
	belowTop := spreadOf(top[1:])
	return func(own float64) Spread {
		if !(own > top[0]) {
			return belowTop
		}
		at, _ := slices.BinarySearch(top, own)
		return spreadOf(slices.Concat(top[:at], top[at+1:]))
	}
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
