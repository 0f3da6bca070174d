package metric

import (
	"math"

	"earmark/harness/score"
)

// curve is the open-set curve, or nil without strangers. A known test stands at its own
// score in the folds where that is its best, and at -Inf in the others.
func (id *identification) curve() *curve {
	if len(id.known) == 0 || len(id.strangers) == 0 {
		return nil
	}
	c := &curve{genuine: id.knownTrials(), impostor: id.strangerTrials()}
	c.errors = func(threshold float64) (accepts, rejects tally) {
		return id.falseAccepts(threshold), id.errors(1, threshold)
	}
	return c
}

func (id *identification) knownTrials() sortedTrials {
	// Model carries each trial's place in weights through the sort.
	trials, weights := []score.Trial{{Score: math.Inf(-1)}}, []float64{0}
	for i := range id.known {
		k := &id.known[i]
		right := k.right(1)
		weights[0] += k.folds - right
		if right > 0 {
			trials = append(trials, score.Trial{Score: k.own, Model: int32(len(weights))})
			weights = append(weights, right)
		}
	}
	s := sortedTrials{denominator: id.denominator, trials: sortTrials(trials), below: make([]float64, len(trials)+1)}
	for i, trial := range s.trials {
		s.below[i+1] = min(s.below[i]+weights[trial.Model], s.total)
	}
	s.below[len(trials)] = s.total
	return s
}

func (id *identification) strangerTrials() sortedTrials {
	trials := make([]score.Trial, len(id.strangers))
	for i, stranger := range id.strangers {
		trials[i].Score = stranger.best
	}
	return sortedTrials{
		denominator: denominatorOfTests(id.set, len(trials), func(i int) (*score.Test, float64) {
			return id.strangers[i].test, 1
		}),
		trials: sortTrials(trials),
	}
}

// falseAccepts also charges the matched user, where no other model would have accepted.
func (id *identification) falseAccepts(threshold float64) tally {
	accepts := newTally(len(id.set.Users))
	for _, s := range id.strangers {
		if s.second >= threshold {
			accepts.add(s.user, s.user, 1)
		} else if s.best >= threshold {
			accepts.add(s.user, s.rival, 1)
		}
	}
	return accepts
}
