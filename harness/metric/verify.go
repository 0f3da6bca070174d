package metric

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"earmark/harness/internal/natural"
	"earmark/harness/score"
)

// trialList holds the one-to-one trials of one kind that count.
type trialList struct {
	trials  []score.Trial
	repeats int // of a take and a claimed user, which are no new evidence
}

type trialLists struct {
	genuine, impostor trialList
	attacks           map[string]*trialList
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
	l := trialLists{attacks: map[string]*trialList{}, users: len(set.Users)}
	l.genuine.trials, l.impostor.trials = make([]score.Trial, 0, tests), make([]score.Trial, 0, cells)
	for cell := range set.Cells() {
		list := &l.impostor
		switch cell.Kind {
		case score.Genuine:
			list = &l.genuine
		case score.Attack:
			list = cmp.Or(l.attacks[cell.Test.Attack], &trialList{})
			l.attacks[cell.Test.Attack] = list
		}
		if !cell.Counts() {
			continue
		}
		list.trials = append(list.trials, cell.Trial)
		if cell.Repeat {
			list.repeats++
		}
	}
	return l
}

// curve is nil without both genuine and impostor trials.
func (l trialLists) curve() *curve {
	if len(l.genuine.trials) == 0 || len(l.impostor.trials) == 0 {
		return nil
	}
	users := l.users
	c := &curve{genuine: l.genuine.sorted(users), impostor: l.impostor.sorted(users)}
	for _, kind := range slices.SortedFunc(maps.Keys(l.attacks), natural.Compare) {
		c.attacks = append(c.attacks, attack{kind, l.attacks[kind].sorted(users)})
	}
	c.errors = func(threshold float64) (accepts, rejects tally) {
		return tallyTrials(c.impostor.trials[c.impostor.index(threshold):], users),
			tallyTrials(c.genuine.trials[:c.genuine.index(threshold)], users)
	}
	return c
}

func (l *trialList) sorted(users int) sortedTrials {
	pairs := countPairs(l.trials, users)
	all := denominator{tallyTrials(l.trials, users), max(len(l.trials)-l.repeats, pairs), pairs}
	return sortedTrials{denominator: all, trials: sortTrials(l.trials)}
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
	far := c.impostor.placement(&c.genuine, func(beaten float64) float64 { return beaten })
	frr := c.genuine.placement(&c.impostor, func(beaten float64) float64 { return c.impostor.total - beaten })
	f := mix(1, far, 1, frr)
	f.value, f.unseenUser = far.value, f.unseenUser/2
	return f.complement()
}

// placement is the mean share of the other kind that is in the wrong order with a trial.
// The function wrong counts those from how many the trial beats.
func (s *sortedTrials) placement(other *sortedTrials, wrong func(beaten float64) float64) *measurement {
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
		for run < len(rest) && (rest[run].Score == value || upTo == below &&
			(upTo == len(others) || rest[run].Score < others[upTo].Score)) {
			run++
		}
		share := wrong(float64(below+upTo)/2) * scale
		errors.addAll(rest[:run], share)
		squares += share * share * float64(run)
		below, rest = upTo, rest[run:]
	}
	f := s.rate(errors)
	f.binomial = max(squares/s.total-f.value*f.value, 0) / float64(s.distinct)
	return f
}
