package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/score"
)

// correlation is what is assumed of errors within one user, or one pair of users, where
// there are too few errors to measure it. It sets the upper bound on zero errors.
const correlation = 0.15

// count is a sum of trial weights, and how much of it goes when each user is deleted.
type count struct {
	total  float64
	byUser []float64 // nil without users
}

func newCount(users int) count {
	if users == 0 {
		return count{}
	}
	return count{byUser: make([]float64, users)}
}

// add counts a trial between two users, who may be the same.
func (c *count) add(user, model int32, weight float64) {
	c.addAll([]score.Trial{{User: user, Model: model}}, weight)
}

func (c *count) addAll(trials []score.Trial, weight float64) {
	c.total += weight * float64(len(trials))
	if c.byUser == nil {
		return
	}
	for _, trial := range trials {
		c.byUser[trial.User] += weight
		if trial.Model != trial.User {
			c.byUser[trial.Model] += weight
		}
	}
}

// towards returns the count that lies a fraction of the way to another.
func (c count) towards(other count, fraction float64) count {
	between := count{c.total + fraction*(other.total-c.total), slices.Clone(c.byUser)}
	floats.Scale(1-fraction, between.byUser)
	floats.AddScaled(between.byUser, fraction, other.byUser)
	return between
}

// sample is the denominator of a rate.
type sample struct {
	count
	distinct int // trials, not counting repeats in other folds
	clusters int // users, or pairs of them, to whom those belong
}

// effective is the number of independent trials that the sample is assumed to be worth.
func (s sample) effective() float64 {
	n := float64(s.distinct)
	return n / (1 + (n/float64(s.clusters)-1)*correlation)
}

// leastRate is the lowest rate that the sample can vouch for, by the rule of three.
func (s sample) leastRate() float64 { return min(3/s.effective(), 1) }

// rate returns the share of the sample that errors make.
func (s sample) rate(errors count) *figure {
	p := min(max(errors.total/s.total, 0), 1)
	f := &figure{
		value:    p,
		trials:   int(math.Round(s.total)),
		binomial: p * (1 - p) / float64(s.distinct),
		unseen:   1 / (s.effective() + 1),
	}
	if s.byUser != nil {
		f.changes = make([]float64, len(s.byUser))
	}
	for user, lost := range s.byUser {
		if lost > 0 {
			f.users++
		}
		if left := s.total - lost; left > 0 {
			f.changes[user] = (p*lost - errors.byUser[user]) / left
		}
	}
	return f
}
