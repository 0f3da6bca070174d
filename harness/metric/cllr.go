package metric

import "math"

// Costs of log-likelihood ratios are in bits, and each kind of trial weighs a half. A genuine trial that failed
// says nothing either way, and so costs one bit.

// softplus is log(1 + e^x).
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// costs sums the costs of both kinds of trial.
type costs struct{ genuine, impostor placements }

func (c *curve) newCosts() *costs {
	sums := &costs{
		placements{trials: &c.genuine, errors: newTally(len(c.genuine.byUser))},
		placements{trials: &c.impostor, errors: newTally(len(c.impostor.byUser))},
	}
	sums.genuine.add(0, c.genuine.index(lowest), 0.5)
	return sums
}

func (c *costs) mean() *measurement {
	f := mix(1, c.genuine.mean(), 1, c.impostor.mean())
	f.value = c.genuine.errors.total/c.genuine.trials.total + c.impostor.errors.total/c.impostor.trials.total
	return f
}

// pool is the trials of a range of scores, which get one likelihood ratio.
type pool struct{ genuine, impostor int }

// pools parts the trials that did not fail so that the ratios ascend, by pooling adjacent violators.
func (c *curve) pools() (pools []pool) {
	add := func(next pool) {
		for len(pools) > 0 {
			last := pools[len(pools)-1]
			if last.genuine*next.impostor < next.genuine*last.impostor {
				break
			}
			pools, next = pools[:len(pools)-1], pool{last.genuine + next.genuine, last.impostor + next.impostor}
		}
		pools = append(pools, next)
	}
	placed := 0 // impostor trials; those that tie with a genuine one come after it, and so join its pool
	for _, span := range c.spans()[c.genuine.index(lowest):] {
		add(pool{impostor: int(span.below) - placed}) // an empty pool joins the last
		add(pool{genuine: 1})
		placed = int(span.below)
	}
	add(pool{impostor: c.impostor.len() - placed})
	return pools
}

// minCllr is the cost under the best calibration that keeps the order of these very scores.
func (c *curve) minCllr() *measurement {
	if c == nil {
		return nil
	}
	sums, pools := c.newCosts(), c.pools()
	done := pool{genuine: c.genuine.index(lowest)}
	for _, p := range pools {
		if p.genuine > 0 && p.impostor > 0 {
			ratio := float64(p.genuine) / c.genuine.total / (float64(p.impostor) / c.impostor.total)
			sums.genuine.add(done.genuine, done.genuine+p.genuine, math.Log2(1+1/ratio)/2)
			sums.impostor.add(done.impostor, done.impostor+p.impostor, math.Log2(1+ratio)/2)
		}
		done = pool{done.genuine + p.genuine, done.impostor + p.impostor}
	}
	f := sums.mean()
	// Each pool's ratio is fitted to its own trials, which saves about half a nat, and the truth is as much higher.
	f.bias = float64(len(pools)) / 4 / math.Ln2 / float64(min(c.genuine.distinct, c.impostor.distinct))
	return f
}

// block sums the scores of some neighbouring trials of one kind, by the groups of their users.
type block struct {
	end         int
	count, sums [groupPairs]float64
}

// groupPairs is how many choices there are of two groups, which may be the same.
const groupPairs = heldOutGroups * (heldOutGroups + 1) / 2

func groupPair(p pair) uint8 { return groupPairOf[groupOf(p.user)][groupOf(p.model)] }

var groupPairOf = func() (numbers [heldOutGroups][heldOutGroups]uint8) {
	for a := range uint8(heldOutGroups) {
		for b := range a + 1 {
			numbers[a][b], numbers[b][a] = a*(a+1)/2+b, a*(a+1)/2+b
		}
	}
	return numbers
}()

// blocks makes the cost of calibration all but independent of the number of trials. They are short in the tails,
// where scores lie far apart.
func (s *sortedTrials) blocks() (blocks []block) {
	const fineness, mostScores = 16, 256
	first := s.index(lowest)
	for i := first; i < s.len(); {
		b := block{end: i + 1 + min(i-first, s.len()-1-i)/fineness}
		for stride := 1 + (b.end-i)/mostScores; i < b.end; { // the scores are sorted, so one stands for its neighbours
			end := min(i+stride, b.end)
			value := s.score((i + end) / 2)
			for _, place := range s.inOrder(i, end) {
				groups := groupPair(s.layout.pair(place))
				b.count[groups]++
				b.sums[groups] += value
			}
			i = end
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// cllr is the cost when each trial's score is calibrated without the groups of its two users. It is nil
// where that leaves too few, as with fewer than four users.
func (c *curve) cllr() *measurement {
	if c == nil || c.byGroup == nil {
		return nil
	}
	genuine, impostor := c.genuine.blocks(), c.impostor.blocks()
	lines, ok := c.heldOutLines(genuine, impostor)
	if !ok {
		return nil
	}
	sums := c.newCosts()
	sums.genuine.addCalibrated(genuine, lines, -1)
	sums.impostor.addCalibrated(impostor, lines, 1)
	f := sums.mean()
	f.limits = func() (low, high float64) { // a bad calibration costs more than 1, where a rate's interval ends
		half := mix(0.5, f, 0, f).estimate("")
		return 2 * half.Low, 2 * half.High
	}
	return f
}

// addCalibrated charges trials for the evidence that points the wrong way: up for a sign of 1, and down for -1.
func (p *placements) addCalibrated(blocks []block, lines *[groupPairs]line, sign float64) {
	i := p.trials.index(lowest)
	for _, b := range blocks {
		var cost [groupPairs]float64
		for groups, n := range b.count {
			if n > 0 {
				cost[groups] = softplus(sign*lines[groups].at(b.sums[groups]/n)) / math.Ln2 / 2
				p.squares += n * cost[groups] * cost[groups]
			}
		}
		errors, tables := p.errors, p.trials.layout
		for _, place := range p.trials.inOrder(i, b.end) {
			users := tables.pair(place)
			errors.add(users, cost[groupPair(users)])
		}
		p.errors, i = errors, b.end
	}
}
