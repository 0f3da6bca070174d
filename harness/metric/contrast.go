package metric

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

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
	return Difference{Estimate: e, P: 2 * student(units).Survival(math.Abs(e.Value)/max(math.Sqrt(variance), slack))}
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
	for i, place := range all.inOrder(0, all.len()) {
		if p := all.layout.pair(place); pairs(int(p.user), int(p.model)) {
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

// Trend returns how far a rate without a parameter moves with each session of lag: the common slope of lines
// through one set's occasions, with a line for each training session. It reports false unless some
// models give the rate at two lags.
//
// One odd session would tilt those lines for every user alike. So the trend has to stand both when users are deleted
// and when sessions are. P is NaN where there are too few sessions for the latter.
func Trend(occasions []Occasion, name string) (Difference, bool) {
	var measured []Occasion
	var parts []*measurement
	var values []float64
	var sessions []int
	for _, o := range occasions {
		if f := o.measure(name, Options{}); f != nil && f.users >= 2 {
			measured, parts, values = append(measured, o), append(parts, f), append(values, f.value)
			sessions = append(sessions, o.Trained, o.Tested)
		}
	}
	weights := slopeWeights(measured, -1)
	if weights == nil {
		return Difference{}, false
	}
	trend := contrast(name, weights, parts...)
	var deletions []float64
	for _, session := range slice.Distinct(sessions) {
		if weights := slopeWeights(measured, session); weights != nil {
			deletions = append(deletions, floats.Dot(weights, values)-trend.Value)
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

// slopeWeights turns the occasions' values into their least-squares slope, without one session. It is nil
// where no slope is left.
func slopeWeights(occasions []Occasion, without int) []float64 {
	count, sum := map[int]float64{}, map[int]float64{} // of the test sessions, by training session
	for _, o := range occasions {
		if o.Tested != without {
			count[o.Trained]++
			sum[o.Trained] += float64(o.Tested)
		}
	}
	weights := make([]float64, len(occasions))
	for i, o := range occasions {
		if o.Trained != without && o.Tested != without {
			weights[i] = float64(o.Tested) - sum[o.Trained]/count[o.Trained]
		}
	}
	squares := floats.Dot(weights, weights)
	if squares == 0 {
		return nil
	}
	floats.Scale(1/squares, weights)
	return weights
}
