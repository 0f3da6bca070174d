package metric

import (
	"slices"

	"earmark/harness/score"
)

// eachUserCurve gives the curve of the claims to be each user who has both kinds of trial. A curve
// lasts only during the call, and gives rates but no intervals.
func (c *curve) eachUserCurve(visit func(user int, own *curve)) {
	users := len(c.genuine.byUser)
	genuine, impostor := newClaimSorter(c.genuine.trials, users), newClaimSorter(c.impostor.trials, users)
	for user := range users {
		own := curve{genuine: genuine.of(user), impostor: impostor.of(user)}
		if own.genuine.total > 0 && own.impostor.total > 0 {
			visit(user, &own)
		}
	}
}

// claimSorter deals sorted trials out to the claimed users. To spare memory, it copies those of only
// some users at a time.
type claimSorter struct {
	trials   []score.Trial
	starts   []int // of each user's trials, were all dealt out; then their number
	from, to int   // the users in batch
	batch    []score.Trial
}

func newClaimSorter(trials []score.Trial, users int) *claimSorter {
	s := &claimSorter{trials: trials, starts: make([]int, users+1)}
	for _, trial := range trials {
		s.starts[trial.Model+1]++
	}
	for user := range users {
		s.starts[user+1] += s.starts[user]
	}
	return s
}

// of must be asked for the users in order.
func (s *claimSorter) of(user int) sortedTrials {
	if user >= s.to {
		s.deal(user)
	}
	offset := s.starts[s.from]
	own := sortedTrials{trials: s.batch[s.starts[user]-offset : s.starts[user+1]-offset]}
	own.total = float64(len(own.trials))
	return own
}

func (s *claimSorter) deal(from int) {
	const batches, leastBatch = 6, 1 << 21
	offset := s.starts[from]
	beyond, _ := slices.BinarySearch(s.starts, offset+max(len(s.trials)/batches, leastBatch))
	s.from, s.to = from, min(beyond, len(s.starts)-1)
	size := s.starts[s.to] - offset
	s.batch = slices.Grow(s.batch[:0], size)[:size]
	next := slices.Clone(s.starts[from:s.to])
	for _, trial := range s.trials {
		if i := uint(int(trial.Model) - from); i < uint(len(next)) {
			s.batch[next[i]-offset] = trial
			next[i]++
		}
	}
}
