package metric

import (
	"math/bits"

	"earmark/harness/score"
)

// trialLists holds one-to-one trials by kind.
type trialLists struct {
	genuine, impostor []score.Trial
	users             int // 0 if the trials name none
}

func trialsOf(set *score.Set) trialLists {
	if set.WinnerOnly {
		return trialLists{}
	}
	tests, cells := 0, 0
	for _, table := range set.Tables {
		tests += len(table.Tests)
		cells += len(table.Scores)
	}
	l := trialLists{make([]score.Trial, 0, tests), make([]score.Trial, 0, cells), len(set.Users)}
	for cell := range set.Cells() {
		switch cell.Kind {
		case score.Genuine:
			l.genuine = append(l.genuine, cell.Trial)
		case score.Impostor:
			l.impostor = append(l.impostor, cell.Trial)
		}
	}
	return l
}

// curve is nil without both kinds of trial.
func (l trialLists) curve() *curve {
	if len(l.genuine) == 0 || len(l.impostor) == 0 {
		return nil
	}
	users := l.users
	c := &curve{genuine: newSortedTrials(l.genuine, users), impostor: newSortedTrials(l.impostor, users)}
	c.errors = func(threshold float64) (accepts, rejects tally) {
		return tallyTrials(c.impostor.trials[c.impostor.index(threshold):], users),
			tallyTrials(c.genuine.trials[:c.genuine.index(threshold)], users)
	}
	return c
}

func newSortedTrials(trials []score.Trial, users int) sortedTrials {
	all := denominator{tallyTrials(trials, users), len(trials), countPairs(trials, users)}
	return sortedTrials{denominator: all, trials: sortTrials(trials)}
}

func tallyTrials(trials []score.Trial, users int) tally {
	c := newTally(users)
	c.addAll(trials, 1)
	return c
}

// countPairs counts the pairs of users who meet, in either role. Without users, every
// trial is its own pair. Beyond 16,384 users some pairs share a bit, which errs on the safe side.
func countPairs(trials []score.Trial, users int) int {
	if users == 0 {
		return len(trials)
	}
	shift := bits.Len(uint(users - 1))
	met := make([]uint64, 1<<max(min(2*shift, 28)-6, 0))
	for _, trial := range trials {
		pair := uint64(min(trial.User, trial.Model))<<shift | uint64(max(trial.User, trial.Model))
		met[pair/64&uint64(len(met)-1)] |= 1 << (pair % 64)
	}
	pairs := 0
	for _, word := range met {
		pairs += bits.OnesCount64(word)
	}
	return pairs
}

// auc is the chance that a genuine trial outscores an impostor's. A tie counts a half,
// and a failed genuine trial nothing.
func (c *curve) auc() *measurement {
	if c == nil {
		return nil
	}
	// Both are the same share of pairs, seen from either kind.
	failed := float64(c.genuine.index(lowest))
	far := c.impostor.placement(&c.genuine, func(_, beaten float64) float64 { return max(beaten, failed) })
	frr := c.genuine.placement(&c.impostor, func(value, beaten float64) float64 {
		if value < lowest {
			return c.impostor.total
		}
		return c.impostor.total - beaten
	})
	f := mix(1, far, 1, frr)
	f.value, f.unseenUser = far.value, f.unseenUser/2
	return f.complement()
}

// placement is the mean share of the other kind that is in the wrong order with a trial.
// The function wrong counts those from the trial's score and from how many it beats.
func (s *sortedTrials) placement(other *sortedTrials, wrong func(value, beaten float64) float64) *measurement {
	errors, squares, scale := newTally(len(s.byUser)), 0.0, 1/other.total
	below, others := 0, other.trials
	for rest := s.trials; len(rest) > 0; {
		value := rest[0].Score
		for below < len(others) && others[below].Score < value {
			below++
		}
		upTo := below
		for upTo < len(others) && others[upTo].Score == value {
			upTo++
		}
		// The trials up to the other kind's next score share one place.
		run := 1
		for run < len(rest) && (rest[run].Score == value || upTo == below && value >= lowest &&
			(upTo == len(others) || rest[run].Score < others[upTo].Score)) {
			run++
		}
		share := wrong(value, float64(below+upTo)/2) * scale
		errors.addAll(rest[:run], share)
		squares += share * share * float64(run)
		below, rest = upTo, rest[run:]
	}
	f := s.rate(errors)
	f.binomial = max(squares/s.total-f.value*f.value, 0) / s.total
	return f
}
