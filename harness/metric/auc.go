package metric

// auc is the chance that a genuine trial outscores an impostor's. A tie counts a half,
// and a failed genuine trial nothing.
func (c *curve) auc() *measurement {
	if c == nil {
		return nil
	}
	// Both are the same share of pairs, seen from either kind.
	accepts := placements{trials: &c.impostor, errors: newTally(len(c.impostor.byUser))}
	rejects := placements{trials: &c.genuine, errors: newTally(len(c.genuine.byUser))}
	perGenuine, perImpostor := 1/c.genuine.total, 1/c.impostor.total
	spans, placed := c.spans(), 0 // impostor trials
	for from, to := 0, 0; from < len(spans); from = to {
		for to < len(spans) && spans[to] == spans[from] {
			to++
		}
		below, upTo := int(spans[from].below), int(spans[from].upTo)
		rejects.add(from, to, (c.impostor.total-float64(below+upTo)/2)*perImpostor)
		accepts.add(placed, below, float64(from)*perGenuine)
		accepts.add(below, upTo, float64(from+to)/2*perGenuine)
		placed = upTo
	}
	accepts.add(placed, c.impostor.len(), float64(len(spans))*perGenuine)
	far, frr := accepts.mean(), rejects.mean()
	f := mix(1, far, 1, frr)
	f.value, f.unseenUser = far.value, f.unseenUser/2
	return f.complement()
}

// placements sums, over the trials of one kind, the share of the other kind that is in the wrong order with each.
type placements struct {
	trials  *sortedTrials
	errors  tally
	squares float64
}

func (p *placements) add(from, to int, share float64) {
	p.trials.addRange(&p.errors, from, to, share)
	p.squares += share * share * float64(to-from)
}

func (p *placements) mean() *measurement {
	f := p.trials.rate(p.errors)
	f.binomial = max(p.squares/p.trials.total-f.value*f.value, 0) / float64(p.trials.distinct)
	return f
}
