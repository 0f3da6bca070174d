package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/score"
)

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
		u := userEER{user: user}
		u.genuine, u.impostor = withoutTallies(genuine[user]), withoutTallies(impostor[user])
		x, ok := u.cross()
		u.crossing, u.eer = x, x.rate()
		if !ok {
			u.eer = x.to.FRR
		}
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
	share := 0.5
	if x, ok := c.cross(); ok {
		share = c.farShare(x)
	}
	f := &measurement{deletions: make([]float64, len(a.set.Users)), users: len(all)}
	for _, u := range all {
		f.value += u.eer
		f.trials += len(u.genuine.trials) + len(u.impostor.trials)
		f.bias += stepBias / min(u.genuine.total, u.impostor.total) / n
	}
	f.value /= n
	asImpostor := make([]float64, len(f.deletions))
	for _, u := range all {
		f.deletions[u.user] = (f.value - u.eer) / max(n-1, 1)
		for _, trial := range u.impostor.trials {
			change := u.to.FAR
			if trial.Score >= u.to.Threshold {
				change--
			}
			asImpostor[trial.User] += change / u.impostor.total
		}
	}
	floats.AddScaled(f.deletions, share/max(n-1, 1), asImpostor)
	f.binomial = f.value * (1 - f.value) * (share*share/c.impostor.total + (1-share)*(1-share)/c.genuine.total)
	f.unseenUser = math.Hypot(share/(c.impostor.effective()+1), (1-share)/(c.genuine.effective()+1))
	return f
}
