package metric

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/slice"
	"earmark/harness/score"
)

// userEER is the curve of the claims to be one user.
type userEER struct {
	user int
	curve
	crossing
}

// findUserEERs covers the users who have both kinds of trial.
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
		u := userEER{user: user}
		u.genuine, u.impostor = withoutTallies(genuine[user]), withoutTallies(impostor[user])
		u.crossing = u.cross()
		all = append(all, u)
	}
	return all
}

// withoutTallies wraps sorted trials so that they give rates, but no intervals.
func withoutTallies(sorted []score.Trial) sortedTrials {
	return sortedTrials{denominator: denominator{tally: tally{total: float64(len(sorted))}}, trials: sorted}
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

// meanOverUsers is the mean of some users' terms. Its deletions remove only a user's own term.
func meanOverUsers(terms map[int]float64, users int) *measurement {
	values := slice.Map(slices.Sorted(maps.Keys(terms)), func(user int) float64 { return terms[user] })
	f := &measurement{deletions: make([]float64, users), users: len(terms)}
	for _, value := range values {
		f.value += value
	}
	f.value /= float64(len(values))
	if len(values) > 1 {
		f.sd = stat.StdDev(values, nil)
	}
	for user, term := range terms {
		f.deletions[user] = (f.value - term) / max(float64(len(values)-1), 1)
	}
	return f
}

// stepBias is how much of one step of a coarse curve an EER can fall short by, on average.
// A mean over many users does not shrink it.
const stepBias = 0.1

// meanUserEER loses a term when a user is deleted, and every other term loses an impostor.
func (a *Analysis) meanUserEER() *measurement {
	all := a.userEERs()
	if len(all) == 0 {
		return nil
	}
	c, n := a.verification(), float64(len(all))
	share := c.farShare(c.cross())
	distinctGenuine := float64(c.genuine.distinct) / c.genuine.total // the share that are not repeats
	distinctImpostor := float64(c.impostor.distinct) / c.impostor.total
	terms := map[int]float64{}
	for _, u := range all {
		terms[u.user] = u.rate()
	}
	f := meanOverUsers(terms, len(a.set.Users))
	asImpostor := make([]float64, len(f.deletions))
	for _, u := range all {
		f.trials += len(u.genuine.trials) + len(u.impostor.trials)
		f.bias += stepBias / min(u.genuine.total*distinctGenuine, u.impostor.total*distinctImpostor) / n
		for _, trial := range u.impostor.trials {
			change := u.to.FAR
			if trial.Score >= u.to.Threshold {
				change--
			}
			asImpostor[trial.User] += change / u.impostor.total
		}
	}
	floats.AddScaled(f.deletions, share/max(n-1, 1), asImpostor)
	f.binomial = f.value * (1 - f.value) *
		(share*share/float64(c.impostor.distinct) + (1-share)*(1-share)/float64(c.genuine.distinct))
	f.unseenUser = math.Hypot(share/(c.impostor.effective()+1), (1-share)/(c.genuine.effective()+1))
	return f
}
