package metric

import "earmark/harness/score"

// heldOutGroups is how many groups the users are dealt into. A trial is judged at a
// threshold that was set without the groups of its two users.
const heldOutGroups = 8

// groupSet has one bit for each group.
type groupSet uint8

func groupsOf(t score.Trial) groupSet {
	return 1<<(uint32(t.User)%heldOutGroups) | 1<<(uint32(t.Model)%heldOutGroups)
}

// heldOutThresholds has a threshold for the groups of every trial.
type heldOutThresholds [1 << heldOutGroups]float64

func (h *heldOutThresholds) accepts(t score.Trial) bool { return t.Score >= h[groupsOf(t)] }

// others walks through sorted trials from one end, and skips those that involve some groups.
type others struct {
	trials []score.Trial // not yet walked through
	out    groupSet
	count  int // of all that involve none of those groups
}

func (o *others) nextLowest() float64 {
	for groupsOf(o.trials[0])&o.out != 0 {
		o.trials = o.trials[1:]
	}
	value := o.trials[0].Score
	o.trials = o.trials[1:]
	return value
}

func (o *others) nextHighest() float64 {
	last := len(o.trials) - 1
	for groupsOf(o.trials[last])&o.out != 0 {
		last--
	}
	value := o.trials[last].Score
	o.trials = o.trials[:last]
	return value
}

// groupedTrials counts sorted trials by their groups.
type groupedTrials struct {
	trials []score.Trial
	counts [1 << heldOutGroups]int
}

func groupTrials(trials []score.Trial) *groupedTrials {
	g := &groupedTrials{trials: trials}
	for _, trial := range trials {
		g.counts[groupsOf(trial)]++
	}
	return g
}

func (g *groupedTrials) without(out groupSet) others {
	o := others{trials: g.trials, out: out}
	for groups, count := range g.counts {
		if groupSet(groups)&out == 0 {
			o.count += count
		}
	}
	return o
}

// heldOutThresholds has choose set each threshold from the other groups' trials, failed ones aside.
// It is nil where some groups leave too few, as with fewer than four users.
func (c *curve) heldOutThresholds(choose func(genuine, impostor others) (float64, bool)) *heldOutThresholds {
	if c == nil || c.impostor.byUser == nil {
		return nil
	}
	genuine, impostor := groupTrials(c.genuine.trials[c.genuine.index(lowest):]), groupTrials(c.impostor.trials)
	var thresholds heldOutThresholds
	for groups := range thresholds {
		if genuine.counts[groups]+impostor.counts[groups] == 0 {
			continue
		}
		threshold, ok := choose(genuine.without(groupSet(groups)), impostor.without(groupSet(groups)))
		if !ok {
			return nil
		}
		thresholds[groups] = threshold
	}
	return &thresholds
}

// forFAR chooses the threshold that refuses the best impostor trial that would be one too many.
func forFAR(target float64) func(_, impostor others) (float64, bool) {
	return func(_, impostor others) (float64, bool) {
		if impostor.count == 0 {
			return 0, false
		}
		for range min(int((target+slack)*float64(impostor.count)), impostor.count-1) {
			impostor.nextHighest()
		}
		return justAbove(impostor.nextHighest()), true
	}
}

// forEqualErrors gives up the worst trials of either kind, keeping the two error rates level, until the
// rest do not overlap. The threshold lies midway between them.
func forEqualErrors(genuine, impostor others) (float64, bool) {
	if genuine.count == 0 || impostor.count == 0 {
		return 0, false
	}
	low, high := genuine.nextLowest(), impostor.nextHighest()
	for rejects, accepts := 1, 1; low <= high && (rejects < genuine.count || accepts < impostor.count); {
		if rejects*impostor.count <= accepts*genuine.count {
			low = genuine.nextLowest()
			rejects++
		} else {
			high = impostor.nextHighest()
			accepts++
		}
	}
	return max(low/2+high/2, justAbove(high)), true
}

// heldOutRates has nil measurements if there are too few users.
type heldOutRates struct{ far, frr *measurement }

func (a *Analysis) heldOut(target float64) heldOutRates {
	h, ok := a.heldOuts.Load(target)
	if !ok {
		h, _ = a.heldOuts.LoadOrStore(target, a.verification().heldOut(target))
	}
	return h.(heldOutRates)
}

func (c *curve) heldOut(target float64) heldOutRates {
	thresholds := c.heldOutThresholds(forFAR(target))
	if thresholds == nil {
		return heldOutRates{}
	}
	accepts, rejects := newTally(len(c.impostor.byUser)), newTally(len(c.genuine.byUser))
	for _, trial := range c.impostor.trials {
		if thresholds.accepts(trial) {
			accepts.add(trial.User, trial.Model, 1)
		}
	}
	for _, trial := range c.genuine.trials {
		if !thresholds.accepts(trial) {
			rejects.add(trial.User, trial.Model, 1)
		}
	}
	h := heldOutRates{c.impostor.rate(accepts), c.genuine.rate(rejects)}
	if target < c.impostor.leastRate() {
		h.far.note, h.frr.note = TooFewTrials, TooFewTrials
	}
	return h
}
