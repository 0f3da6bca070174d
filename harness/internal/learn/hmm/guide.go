package hmm

import (
	"math"
	"slices"
	"sort"

	"github.com/tphakala/simd/f32"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
)

// Guide holds the scores of a test under a small model of each user. It only orders the work of
// [Search] and reduces its variance: no user is dropped because of these scores alone.
type Guide struct {
	scores []float32 // for each frame and user
	totals []float64 // for each user
	ranks  []int     // for each user, how many have a higher total
	spread []float64 // for each frame, the SD over users
}

// Mixture joins the Gaussians of all states, which is all that a guide needs of a model.
func (m HMM) Mixture() kernel.Gaussians {
	all := kernel.Gaussians{Width: m.States[0].Width}
	for _, state := range m.States {
		all.Values = append(all.Values, state.Values...)
	}
	return all
}

// NewGuide scores the test against one small mixture for each user.
func NewGuide(mixtures []kernel.Gaussians, test feature.Matrix) Guide {
	users, byUser := len(mixtures), gmm.Score(mixtures, test, 0, test.Frames)
	g := Guide{scores: make([]float32, test.Frames*users), totals: make([]float64, users)}
	for user := range users {
		total := 0.0
		for t, x := range byUser.Column(user) {
			g.scores[t*users+user] = x
			total += float64(x)
		}
		g.totals[user] = total
	}
	for frame := range slices.Chunk(g.scores, users) {
		g.spread = append(g.spread, deviation(frame))
	}
	sorted := slices.Sorted(slices.Values(g.totals))
	for _, total := range g.totals {
		g.ranks = append(g.ranks, users-sort.Search(users, func(i int) bool { return sorted[i] > total }))
	}
	return g
}

// deviation sums in float64, since the squares of the lowest scores overflow float32.
func deviation(scores []float32) float64 {
	mean, squares := float64(f32.Mean(scores)), 0.0
	for _, x := range scores {
		squares += (float64(x) - mean) * (float64(x) - mean)
	}
	return math.Sqrt(squares / float64(len(scores)))
}

func (g *Guide) at(frame, user int) float64 { return float64(g.scores[frame*len(g.totals)+user]) }
