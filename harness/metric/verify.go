package metric

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/score"
)

// verificationCurve is the curve of a set's distinct one-to-one trials, or nil.
func verificationCurve(set *score.Set) *curve {
	if set.WinnerOnly {
		return nil
	}
	trials, users := set.Trials(), len(set.Users)
	if len(trials.Genuine) == 0 || len(trials.Impostor) == 0 {
		return nil
	}
	c := &curve{genuine: newSide(trials.Genuine, users), impostor: newSide(trials.Impostor, users)}
	c.errors = func(threshold float64) (accepts, rejects count) {
		return countTrials(c.impostor.trials[c.impostor.index(threshold):], users),
			countTrials(c.genuine.trials[:c.genuine.index(threshold)], users)
	}
	return c
}

func newSide(trials []score.Trial, users int) side {
	return side{sample: sample{countTrials(trials, users), len(trials), countPairs(trials, users)}, trials: sortTrials(trials)}
}

func countTrials(trials []score.Trial, users int) count {
	c := newCount(users)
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
func (a *Analysis) auc() *figure {
	c := a.verification()
	if c == nil {
		return nil
	}
	// Both are the same share of pairs, seen from either side.
	failed := float64(c.genuine.index(lowest))
	far := c.impostor.placement(&c.genuine, func(_, beaten float64) float64 { return max(beaten, failed) })
	frr := c.genuine.placement(&c.impostor, func(value, beaten float64) float64 {
		if value < lowest {
			return c.impostor.total
		}
		return c.impostor.total - beaten
	})
	f := mix(1, far, 1, frr)
	f.value, f.unseen = far.value, f.unseen/2
	return f.complement()
}

// placement is the mean share of the other side that is in the wrong order with a trial.
// The function wrong counts those from the trial's score and from how many it beats.
func (s *side) placement(other *side, wrong func(value, beaten float64) float64) *figure {
	errors, squares, scale := newCount(len(s.byUser)), 0.0, 1/other.total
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
		// The trials up to the other side's next score share one place.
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

// userEER is the curve of the claims to be one user.
type userEER struct {
	user int
	curve
	crossing
	eer float64
}

// findUserEERs covers the users who have both kinds of trial. Where failures keep a curve
// from crossing, the user's EER is the FRR that they leave at best.
func (a *Analysis) findUserEERs() []userEER {
	c, users := a.verification(), len(a.set.Users)
	if c == nil || users == 0 {
		return nil
	}
	genuine, impostor := byModel(c.genuine.trials, users), byModel(c.impostor.trials, users)
	var all []userEER
	for user := range users {
		if len(genuine[user]) == 0 || len(impostor[user]) == 0 {
			continue
		}
		u := userEER{user: user, curve: curve{genuine: plainSide(genuine[user]), impostor: plainSide(impostor[user])}}
		x, ok := u.cross()
		if u.crossing, u.eer = x, x.rate(); !ok {
			u.eer = x.to.FRR
		}
		all = append(all, u)
	}
	return all
}

// plainSide is a side of sorted trials that can give rates, but no intervals.
func plainSide(sorted []score.Trial) side {
	return side{sample: sample{count: count{total: float64(len(sorted))}}, trials: sorted}
}

// byModel deals trials out to the claimed users, keeping their order.
func byModel(trials []score.Trial, users int) [][]score.Trial {
	sizes := make([]int, users)
	for _, trial := range trials {
		sizes[trial.Model]++
	}
	lists, space := make([][]score.Trial, users), make([]score.Trial, len(trials))
	for user, size := range sizes {
		lists[user], space = space[:0:size], space[size:]
	}
	for _, trial := range trials {
		lists[trial.Model] = append(lists[trial.Model], trial)
	}
	return lists
}

// stepBias is how much of one step of a coarse curve an EER can fall short by, on average.
// A mean over many users does not shrink it.
const stepBias = 0.1

// meanUserEER loses a term when a user is deleted, and every other term loses an impostor.
func (a *Analysis) meanUserEER() *figure {
	all := a.userEERs()
	if len(all) == 0 {
		return nil
	}
	c, n := a.verification(), float64(len(all))
	share := 0.5
	if x, ok := c.cross(); ok {
		share = c.farShare(x)
	}
	f := &figure{changes: make([]float64, len(a.set.Users)), users: len(all)}
	for _, u := range all {
		f.value += u.eer
		f.trials += len(u.genuine.trials) + len(u.impostor.trials)
		f.optimism += stepBias / min(u.genuine.total, u.impostor.total) / n
	}
	f.value /= n
	asImpostor := make([]float64, len(f.changes))
	for _, u := range all {
		f.changes[u.user] = (f.value - u.eer) / max(n-1, 1)
		for _, trial := range u.impostor.trials {
			change := u.to.FAR
			if trial.Score >= u.to.Threshold {
				change--
			}
			asImpostor[trial.User] += change / u.impostor.total
		}
	}
	floats.AddScaled(f.changes, share/max(n-1, 1), asImpostor)
	f.binomial = f.value * (1 - f.value) * (share*share/c.impostor.total + (1-share)*(1-share)/c.genuine.total)
	f.unseen = math.Hypot(share/(c.impostor.effective()+1), (1-share)/(c.genuine.effective()+1))
	return f
}
