package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// The notes that an [Estimate] can carry.
const (
	NotReached   = "not reached"
	TooFewTrials = "too few trials"
	Predicted    = "predicted"
)

// tail is the probability beyond either end of an interval.
const tail = 0.025

// measurement is a value with what its interval, or a comparison, needs.
type measurement struct {
	value  float64
	sd     float64 // of the terms, if it is a mean over users
	trials int
	note   string

	deletions    []float64 // how far the value moves when each user is deleted; nil without users
	users        int       // how many of them it rests on
	binomial     float64   // its variance, were trials independent
	unseenUser   float64   // how far one more user, unlike those seen, would move it
	bias         float64   // how far too low it may be, for having been read off few trials
	alternatives []float64 // its values at the lowest and highest thresholds that could be the right one

	limits func() (low, high float64) // nil, unless the metric finds its own
}

func notReached(trials int) *measurement {
	return &measurement{value: math.NaN(), trials: trials, note: NotReached}
}

// mix returns p*f + q*g, for two measurements that come from different trials.
func mix(p float64, f *measurement, q float64, g *measurement) *measurement {
	sum := &measurement{
		value:      p*f.value + q*g.value,
		trials:     f.trials + g.trials,
		users:      min(f.users, g.users),
		binomial:   p*p*f.binomial + q*q*g.binomial,
		unseenUser: math.Hypot(p*f.unseenUser, q*g.unseenUser),
	}
	if f.deletions != nil {
		sum.deletions = floats.ScaleTo(make([]float64, len(f.deletions)), p, f.deletions)
		floats.AddScaled(sum.deletions, q, g.deletions)
	}
	return sum
}

// complement turns an error rate into a success rate.
func (f *measurement) complement() *measurement {
	f.value = 1 - f.value
	floats.Scale(-1, f.deletions)
	return f
}

// jackknife returns the variance that follows from deleting one user at a time. Users who
// took no part change nothing, and do not count.
func jackknife(deletions []float64, users int) float64 {
	moved := floats.Count(func(change float64) bool { return change != 0 }, deletions)
	n, sum := float64(max(users, moved, 1)), floats.Sum(deletions)
	return (floats.Dot(deletions, deletions) - sum*sum/n) * (n - 1) / n
}

// student is the distribution of a studentised mean over that many users.
func student(users int) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(max(users-1, 1))}
}

// variance is widened, as a t interval is, for having been estimated from few users.
func (f *measurement) variance() float64 {
	if f.deletions == nil {
		return f.binomial
	}
	factor := widening(f.users)
	return max(jackknife(f.deletions, f.users), f.binomial) * factor * factor
}

func widening(users int) float64 {
	return student(users).Quantile(1-tail) / distuv.UnitNormal.Quantile(1-tail)
}

func (f *measurement) estimate(name string) Estimate {
	e := Estimate{Name: name, Value: f.value, Low: f.value, High: f.value, Trials: f.trials, Note: f.note, SD: f.sd}
	if !math.IsNaN(f.value) && f.limits == nil {
		p, variance := min(f.value, 1), f.variance()
		e.Low = min(f.value, 1-upperBound(1-p, variance, f.unseenUser))
		e.High = max(f.value, min(upperBound(p, variance, f.unseenUser)+f.bias, 1))
	}
	for _, value := range f.alternatives {
		e.Low, e.High = min(e.Low, value), max(e.High, value)
	}
	if f.limits != nil {
		e.Low, e.High = f.limits()
	}
	return e
}

// upperBound is the top of a beta interval for a rate p, once a further share of the
// trials is allowed to be all errors. For n independent trials that share is 1/(n+1),
// and the bound is Clopper and Pearson's.
func upperBound(p, variance, share float64) float64 {
	if p >= 1 {
		return 1
	}
	if spread := p * (1 - p); spread > 0 {
		variance = variance * spread / (variance + spread) // a beta's, of the same effective size
	} else {
		variance = 0
	}
	share = min(share, 0.5)
	shareVariance := share * share * (1 - share) / (1 + share)
	mean := p + share*(1-p)
	variance = variance*((1-share)*(1-share)+shareVariance) + shareVariance*(1-p)*(1-p)
	size := max(mean*(1-mean)/variance-1, 1)
	return mathext.InvRegIncBeta(mean*size, (1-mean)*size, 1-tail)
}
