package metric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/slice"
)

// contrast tests whether a weighted sum of measurements on one set's users is 0, in the way of [Compare].
func contrast(name string, weights []float64, parts ...*measurement) Difference {
	sum, floor := &measurement{users: math.MaxInt, deletions: make([]float64, len(parts[0].deletions))}, 0.0
	for i, part := range parts {
		sum, floor = mix(1, sum, weights[i], part), max(floor, math.Abs(weights[i])*part.unseenUser/3)
	}
	variance := jackknife(sum.deletions, sum.users) + floor*floor
	return studentised(Estimate{Name: name, Value: sum.value, Trials: sum.trials}, variance, sum.users)
}

func studentised(e Estimate, variance float64, units int) Difference {
	margin := student(units).Quantile(1-tail) * math.Sqrt(variance)
	e.Low, e.High = max(e.Value-margin, -1), min(e.Value+margin, 1)
	return Difference{e, 2 * student(units).Survival(math.Abs(e.Value)/max(math.Sqrt(variance), slack))}
}

// differenceOf reports false unless both rest on at least two users.
func differenceOf(name string, f, g *measurement) (Difference, bool) {
	if f == nil || g == nil || min(f.users, g.users) < 2 {
		return Difference{}, false
	}
	return contrast(name, []float64{1, -1}, f, g), true
}

// Less returns a rate without a parameter, less that of other tests of the same set. It reports false
// unless both give the rate for at least two users.
func (a *Analysis) Less(other *Analysis, name string) (Difference, bool) {
	return differenceOf(name, a.measure(name, Options{}), other.measure(name, Options{}))
}

// FAR names the rates of [Analysis.FARAmong]. It is also their title.
const FAR = "FAR"

// Pairs picks impostor trials by who gave the test, and whose model it met. Both index Set.Users.
type Pairs func(user, model int) bool

// FARAmong returns the FAR of some pairs of users at the threshold of the pooled EER. It is NaN without trials.
func (a *Analysis) FARAmong(pairs Pairs) Estimate {
	return cmp.Or(a.verification().farAmong(pairs), &measurement{value: math.NaN()}).estimate(FAR)
}

// FARLess is the [Analysis.FARAmong] some pairs less that among others.
func (a *Analysis) FARLess(pairs, others Pairs) (Difference, bool) {
	return differenceOf(FAR, a.verification().farAmong(pairs), a.verification().farAmong(others))
}

func (c *curve) farAmong(pairs Pairs) *measurement {
	if c == nil {
		return nil
	}
	all, refused := &c.impostor, c.impostor.index(c.cross().nearest().Threshold)
	trials, accepts := newTally(len(all.byUser)), newTally(len(all.byUser))
	for i := range all.len() {
		if p := all.pair(i); pairs(int(p.user), int(p.model)) {
			trials.add(p, 1)
			if i >= refused {
				accepts.add(p, 1)
			}
		}
	}
	if trials.total == 0 {
		return nil
	}
	share := func(n int) int { return int(math.Ceil(float64(n) * trials.total / all.total)) }
	return denominator{trials, share(all.distinct), share(all.clusters)}.rate(accepts)
}

// Occasion is one session's tests of the models whose training ended with another. Sessions are numbered in order.
type Occasion struct {
	*Analysis
	Trained, Tested int
}

// Trend returns how far a rate without a parameter moves with each session of lag: the slope of a line through
// one set's occasions. It reports false unless they give the rate at two lags.
//
// One odd session would tilt that line for every user alike. So the trend has to stand both when users are deleted
// and when sessions are. P is NaN where there are too few sessions for the latter.
func Trend(occasions []Occasion, name string) (Difference, bool) {
	var measured []Occasion
	var parts []*measurement
	var lags, values []float64
	var sessions []int
	for _, o := range occasions {
		if f := o.measure(name, Options{}); f != nil && f.users >= 2 {
			measured, parts, sessions = append(measured, o), append(parts, f), append(sessions, o.Trained, o.Tested)
			lags, values = append(lags, float64(o.Tested-o.Trained)), append(values, f.value)
		}
	}
	if len(slice.Distinct(lags)) < 2 {
		return Difference{}, false
	}
	weights := slices.Clone(lags)
	floats.AddConst(-stat.Mean(lags, nil), weights)
	floats.Scale(1/floats.Dot(weights, weights), weights)
	trend := contrast(name, weights, parts...)

	var deletions []float64
	for _, session := range slice.Distinct(sessions) {
		var x, y []float64
		for i, o := range measured {
			if o.Trained != session && o.Tested != session {
				x, y = append(x, lags[i]), append(y, values[i])
			}
		}
		if len(slice.Distinct(x)) >= 2 {
			_, slope := stat.LinearRegression(x, y, nil, false)
			deletions = append(deletions, slope-trend.Value)
		}
	}
	if len(deletions) < 3 {
		trend.P = math.NaN()
		return trend, true
	}
	// A line takes one degree of freedom more than a mean.
	bySession := studentised(trend.Estimate, max(jackknife(deletions, len(deletions)), 0), len(deletions)-1)
	trend.Low, trend.High = min(trend.Low, bySession.Low), max(trend.High, bySession.High)
	trend.P = max(trend.P, bySession.P)
	return trend, true
}
