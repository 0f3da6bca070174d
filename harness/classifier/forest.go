package classifier

import (
	"context"
	"fmt"
	"math"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/learn/forest"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("forest", "A random forest of fully grown trees. The score is the share of the trees that "+
		"vote for the user. It needs one vector for each take.", setting.New[Forest]())
	RegisterStored("forest", &forestScorer{})
}

// Forest is the random forest.
type Forest struct {
	Trees int `key:"trees" default:"100" min:"1" max:"10000" help:"The number of trees. Each is grown on a bootstrap sample, and each split tries the square root of the number of features. More trees give finer scores."`
	Seed  int `key:"seed" default:"1" min:"0" help:"Another seed draws other samples and features."`
}

// mostTreeTakes bounds the takes times the trees of one forest, and so its memory.
const mostTreeTakes = 100_000_000

// Needs implements [Fitter].
func (c *Forest) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *Forest) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	set, err := newClassSet(enrolled, others, false)
	if err != nil {
		return nil, fmt.Errorf("forest: %w", err)
	}
	s := &forestScorer{Space: set.space, Classes: set.enrolled, Others: len(others)}
	vectors, classes := flatten(set.others)
	if len(set.newcomers) < len(enrolled) {
		s.Shared, err = forest.Grow(ctx, vectors, classes, c.Trees, c.Seed)
		if err != nil {
			return nil, err
		}
	}
	s.Newcomers = make([]forest.Forest, len(set.newcomers))
	return s, parallel.For(ctx, len(set.newcomers), func(i int) (err error) {
		both, isOwn := flatten([][][]float32{vectors, set.newcomers[i]})
		s.Newcomers[i], err = forest.Grow(ctx, both, isOwn, c.Trees, c.Seed)
		return err
	})
}

// Estimate implements [Estimator].
func (c *Forest) Estimate(s Size) (Cost, error) {
	const nodeCost, nodeBytes = 700, 12 // the first is that of taking one take through one node
	if most := mostTreeTakes / c.Trees; s.Others.Takes > most {
		return Cost{}, fmt.Errorf("a forest of %d trees learns from at most %d takes, not %d; "+
			"lower trees, or set protocol.train_takes or protocol.users", c.Trees, most, s.Others.Takes)
	}
	depth, nodes := math.Log2(float64(2+s.Others.Takes)), s.Others.Takes
	if s.Disjoint { // each user has a shallow forest of their own
		depth, nodes = float64(4*s.Enrolled.Users), s.Enrolled.Takes
	}
	cost := plainCost(s)
	cost.Score = nodeCost * depth * float64(c.Trees)
	cost.Train = cost.Score * float64(s.Others.Takes) * math.Sqrt(float64(s.Width))
	cost.Models = float64(nodeBytes * c.Trees * nodes)
	return cost, nil
}

// forestScorer has the classes of a [classSet].
type forestScorer struct {
	Space     vectorSpace     `stored:"space"`     // standardises a take
	Classes   []int32         `stored:"classes"`   // of the enrolled users
	Others    int             `stored:"others"`    // how many classes the shared forest has
	Shared    forest.Forest   `stored:"shared"`    // without trees if all enrolled users are newcomers
	Newcomers []forest.Forest `stored:"newcomers"` // in each, class 1 is the newcomer and class 0 all others
}

func (s *forestScorer) Score(test feature.Matrix, wanted []bool, scores []float64) {
	vector := s.Space.vector(test)
	shared := s.Shared.Shares(vector, s.Others)
	for user, class := range s.Classes {
		newcomer := int(class) - s.Others
		switch {
		case newcomer < 0:
			scores[user] = shared[class]
		case wanted[user]:
			scores[user] = s.Newcomers[newcomer].Shares(vector, 2)[1]
		}
	}
}

// Describe implements [setting.Describer].
func (*Forest) Describe() []string {
	return []string{"Tests were scored by a random forest of {trees:tree}, trained to separate each user from {rivals}"}
}
