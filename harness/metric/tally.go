package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// correlation is what is assumed of errors within one user, or one pair of users, where
// there are too few errors to measure it. It sets the upper bound on zero errors.
const correlation = 0.15

// tally is a sum of trial weights, and how much of it goes when each user is deleted.
type tally struct {
	total  float64
	byUser []float64 // nil without users
}

func newTally(users int) tally {
	if users == 0 {
		return tally{}
	}
	return tally{byUser: make([]float64, users)}
}

// add counts a trial between two users, who may be the same.
func (c *tally) add(p pair, weight float64) {
	c.total += weight
	c.charge(p, weight)
}

func (c *tally) charge(p pair, weight float64) {
	c.byUser[p.user] += weight
	if p.model != p.user {
		c.byUser[p.model] += weight
	}
}

func (c *tally) chargeAll(tables *layout, places []uint32, weight float64) {
	for _, place := range places {
		c.charge(tables.pair(place), weight)
	}
}

// towards returns the tally that lies a fraction of the way to another.
func (c tally) towards(other tally, fraction float64) tally {
	between := tally{c.total + fraction*(other.total-c.total), slices.Clone(c.byUser)}
	floats.Scale(1-fraction, between.byUser)
	floats.AddScaled(between.byUser, fraction, other.byUser)
	return between
}

// denominator describes the trials among which a rate's errors are counted.
type denominator struct {
	tally
	distinct int // trials, not counting repeats in other folds
	clusters int // users, or pairs of them, to whom those belong
}

// effective is the number of independent trials that these are assumed to be worth.
func (s denominator) effective() float64 {
	n := float64(s.distinct)
	return n / (1 + (n/float64(s.clusters)-1)*correlation)
}

// leastRate is the lowest rate that these trials can show, by the rule of three.
func (s denominator) leastRate() float64 { return min(3/s.effective(), 1) }

// rate returns the share of the trials that errors make.
func (s denominator) rate(errors tally) *measurement {
	p := min(max(errors.total/s.total, 0), 1)
	f := &measurement{
		value:      p,
		trials:     int(math.Round(s.total)),
		binomial:   p * (1 - p) / float64(s.distinct),
		unseenUser: 1 / (s.effective() + 1),
	}
	if s.byUser != nil {
		f.deletions = make([]float64, len(s.byUser))
	}
	for user, lost := range s.byUser {
		if lost > 0 {
			f.users++
		}
		if left := s.total - lost; left > 0 {
			f.deletions[user] = (p*lost - errors.byUser[user]) / left
		}
	}
	return f
}
