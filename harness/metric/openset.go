package metric

import (
	"math"

	"earmark/harness/internal/base/slice"
	"earmark/harness/score"
)

// curve is the open-set curve, or nil without strangers. A known test stands at its own
// score in the folds where that is its best, and at -Inf in the others.
func (id *identification) curve() *curve {
	if id.total == 0 || len(id.strangers) == 0 {
		return nil
	}
	c := &curve{genuine: id.knownTrials(), impostor: id.strangerTrials()}
	c.errors = func(threshold float64) (accepts, rejects tally) {
		return id.falseAccepts(threshold), id.errors(1, threshold)
	}
	return c
}

func (id *identification) knownTrials() sortedTrials {
	trials := make([]scored[float64], 1, len(id.known)+1) // with their weights
	trials[0].score = math.Inf(-1)
	for _, k := range id.known {
		right := k.right(1)
		trials[0].item += k.folds - right
		if right > 0 {
			trials = append(trials, scored[float64]{k.own(), right})
		}
	}
	sortBy(trials, ownScores)
	s := sortedTrials{denominator: id.denominator, below: make([]float64, len(trials)+1)}
	s.scores = make([]float64, len(trials))
	for i, trial := range trials {
		s.scores[i], s.below[i+1] = trial.score, min(s.below[i]+trial.item, s.total)
	}
	s.below[len(trials)] = s.total
	return s
}

func (id *identification) strangerTrials() sortedTrials {
	stranger := func(i int) (*score.Test, float64) { return id.strangers[i].test, 1 }
	s := sortedTrials{denominator: denominatorOfTests(id.set, len(id.strangers), stranger)}
	s.scores = slice.Map(id.strangers, func(stranger strangerTest) float64 { return stranger.best })
	sortScores(s.scores)
	return s
}

// falseAccepts also charges the matched user, where no other model would have accepted.
func (id *identification) falseAccepts(threshold float64) tally {
	accepts := newTally(len(id.set.Users))
	for _, s := range id.strangers {
		if s.second >= threshold {
			accepts.add(alone(s.test.User), 1)
		} else if s.best >= threshold {
			accepts.add(pair{int32(s.test.User), s.rival}, 1)
		}
	}
	return accepts
}
