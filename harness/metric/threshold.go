package metric

import (
	"errors"
	"math"

	"earmark/harness/score"
)

// Threshold is a threshold for a chosen FAR, with the rates on the trials that set it.
type Threshold struct {
	Score     float64 // accept at or above it; always finite
	FAR, FRR  Estimate
	Supported bool    // whether the chosen FAR is at least LeastFAR
	LeastFAR  float64 // the lowest that so many users and trials can show
}

// Thresholds serve a working system.
type Thresholds struct {
	Claim    Threshold // for a take's score against the user whom it claims to be
	Identify Threshold // for its best score, when it may be a stranger's
}

// ThresholdFor sets thresholds for a FAR. For identification every test also plays a
// stranger, whose score is the best of all other users' models.
func ThresholdFor(set *score.Set, far float64) (Thresholds, error) {
	claim, open := trialsOf(set).curve(), identify(set, true).curve()
	if claim == nil || open == nil {
		return Thresholds{}, errors.New("a threshold needs tests of at least two users, scored against every model")
	}
	return Thresholds{claim.thresholdFor(far), open.thresholdFor(far)}, nil
}

// thresholdFor lies midway in the gap where the FAR falls to the target.
func (c *curve) thresholdFor(target float64) Threshold {
	p := c.atFAR(target)
	threshold := min(p.Threshold, math.MaxFloat64)
	if refused, ok := c.before(p); ok {
		threshold = justAbove(refused.Threshold)
		if !math.IsInf(p.Threshold, 1) {
			threshold = max(threshold, refused.Threshold/2+p.Threshold/2)
		}
	}
	far, frr := c.rates(threshold)
	least := c.impostor.leastRate()
	return Threshold{threshold, far.estimate("far"), frr.estimate("frr"), target >= least, least}
}

func justAbove(value float64) float64 { return math.Nextafter(value, math.MaxFloat64) }

// heldOutGroups is how many groups the users are dealt into. A trial is judged at a
// threshold that was set without the groups of its two users.
const heldOutGroups = 8

// heldOut has nil measurements if there are too few users: fewer than four.
type heldOut struct{ far, frr *measurement }

func (a *Analysis) heldOut(target float64) heldOut {
	h, ok := a.heldOuts.Load(target)
	if !ok {
		h, _ = a.heldOuts.LoadOrStore(target, a.verification().heldOut(target))
	}
	return h.(heldOut)
}

func (c *curve) heldOut(target float64) heldOut {
	if c == nil || c.impostor.byUser == nil {
		return heldOut{}
	}
	thresholds, ok := heldOutThresholds(c.impostor.trials, target)
	if !ok {
		return heldOut{}
	}
	accepted := func(t score.Trial) bool {
		return t.Score >= thresholds[t.User%heldOutGroups][t.Model%heldOutGroups]
	}
	accepts, rejects := newTally(len(c.impostor.byUser)), newTally(len(c.genuine.byUser))
	for _, trial := range c.impostor.trials {
		if accepted(trial) {
			accepts.add(trial.User, trial.Model, 1)
		}
	}
	for _, trial := range c.genuine.trials {
		if !accepted(trial) {
			rejects.add(trial.User, trial.Model, 1)
		}
	}
	h := heldOut{c.impostor.rate(accepts), c.genuine.rate(rejects)}
	if target < c.impostor.leastRate() {
		h.far.note, h.frr.note = TooFewTrials, TooFewTrials
	}
	return h
}

type groupPairs [heldOutGroups][heldOutGroups]float64

// heldOutThresholds sets a threshold for each pair of groups from the other groups' sorted
// impostor trials. It reports false if some pair leaves none.
func heldOutThresholds(impostor []score.Trial, target float64) (thresholds groupPairs, ok bool) {
	var trialsAmong [1 << heldOutGroups]int // by the set of groups that a trial involves
	groups := func(user, model int32) uint8 {
		return 1<<(uint32(user)%heldOutGroups) | 1<<(uint32(model)%heldOutGroups)
	}
	for _, trial := range impostor {
		trialsAmong[groups(trial.User, trial.Model)]++
	}
	for a := range int32(heldOutGroups) {
		for b := range a + 1 {
			out, others := groups(a, b), 0
			for involved, trials := range trialsAmong {
				if uint8(involved)&out == 0 {
					others += trials
				}
			}
			if a != b && trialsAmong[out] == 0 {
				continue // these two groups never meet
			}
			if others == 0 {
				return thresholds, false
			}
			// The threshold refuses the best of those trials that is one too many.
			i := len(impostor)
			for allowed := min(int((target+slack)*float64(others)), others-1); allowed >= 0; {
				i--
				if groups(impostor[i].User, impostor[i].Model)&out == 0 {
					allowed--
				}
			}
			thresholds[a][b] = justAbove(impostor[i].Score)
			thresholds[b][a] = thresholds[a][b]
		}
	}
	return thresholds, true
}
