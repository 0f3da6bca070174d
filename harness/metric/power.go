package metric

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"earmark/harness/score"
)

// Range is a prediction, between limits that should hold the truth nine times in ten.
type Range struct{ Value, Low, High float64 }

// rangeReach is how many standard errors a [Range] reaches to either side.
const rangeReach = 1.645

// LeastUsers and MostUsers bound the studies that a [Pilot] speaks of. It needs as many users itself.
const LeastUsers, MostUsers = 5, 10000

const leastErrors = 3

// These were chosen on pilots from the real ears and the CMU timings.
const (
	// A variance falls as 1 / (users + c). A pilot has few pairs of users, which overstates that of impostor trials.
	// It seldom has one of the few models that win many others' tests, which understates that of an accuracy.
	withImpostors, withRivals = -1.5, 5.0

	// The variance of the logarithm of a predicted width is the first over the users plus the second over the errors.
	usersDoubt, errorsDoubt = 1, 0.2
)

// Pilot predicts, from one metric of a small study, what a study of more such users would find. Each of them
// gives as many takes, and the number of users among whom a test is identified grows in proportion.
type Pilot struct {
	*measurement
	name      string
	people    []string
	impostors bool    // their trials count too
	growth    *growth // nil for a metric that does not depend on the number of users
}

// NewPilot measures a metric. [Pilot.Check] says whether that is enough to predict from.
func NewPilot(set *score.Set, name string, options Options) *Pilot {
	a, d := Analyse(set), definitionOf(name)
	p := &Pilot{measurement: a.measure(name, options), name: name, people: set.Users}
	if p.measurement == nil || p.deletions == nil {
		p.measurement = notReached(0)
		return p
	}
	p.impostors = !d.identification || name == OpenSetEER
	if d.identification || d.name == FARAtTAR && a.openSet() != nil {
		p.growth = new(a.identification().growth())
	}
	return p
}

// errors is about how many tests went wrong, or right if those are fewer.
func (p *Pilot) errors() float64 {
	if p.value <= 0 || p.value >= 1 || p.binomial == 0 {
		return 0
	}
	trials := p.value * (1 - p.value) / p.binomial
	if p.impostors {
		trials /= 2 // an equal error rate is as sure as twice the errors of its two kinds
	}
	return min(p.value, 1-p.value) * trials
}

// Check refuses a pilot that cannot tell how much users differ.
func (p *Pilot) Check() error {
	switch {
	case math.IsNaN(p.value):
		return fmt.Errorf("its trials do not measure %s", p.name)
	case p.limits != nil:
		return fmt.Errorf("%s is no rate; set metrics.headline to one, such as eer", p.name)
	case p.users < LeastUsers:
		return fmt.Errorf("it has %d users, and at least %d are needed", p.users, LeastUsers)
	case math.Round(p.errors()) >= leastErrors:
		return nil
	case (p.value > 0.5) == LargerIsBetter(p.name):
		return fmt.Errorf("its %s rests on too few errors; record more users or takes, or test a harder case",
			p.name)
	}
	return fmt.Errorf("its %s rests on too few successes", p.name)
}

// ValueAt is the value to expect. Identification gets harder with more users.
func (p *Pilot) ValueAt(users int) float64 { return p.carry(p.value, users) }

func (p *Pilot) carry(value float64, users int) float64 {
	if p.growth == nil {
		return value
	}
	enrolled := max(p.growth.enrolled*float64(users)/float64(p.users), 2)
	if LargerIsBetter(p.name) {
		return p.growth.among(enrolled, value)
	}
	return 1 - p.growth.among(enrolled, 1-value)
}

// share is the pilot's size as a share of a study's.
func (p *Pilot) share(users int) float64 {
	if p.impostors {
		return (float64(p.users) + withImpostors) / (float64(users) + withImpostors)
	}
	return float64(p.users) / float64(users)
}

// varianceRatio is how the variance of a rate changes when it moves from one value to another.
func varianceRatio(from, to float64) float64 {
	if from <= 0 || from >= 1 {
		return 1
	}
	return to * (1 - to) / (from * (1 - from))
}

// Width predicts that of the 95 % interval. The pilot must have passed its check.
func (p *Pilot) Width(users int) Range {
	value := p.ValueAt(users)
	share := p.share(users)
	if !p.impostors && users > p.users {
		luck := 1 - 1/p.errors() // a pilot that just passes its check has usually had more errors than is typical
		share = luck * luck * (float64(p.users) + withRivals) / (float64(users) + withRivals)
	}
	ratio := share * varianceRatio(p.value, value)
	study := measurement{
		value:      value,
		binomial:   ratio * p.variance() * math.Pow(widening(users)/widening(p.users), 2),
		unseenUser: p.share(users) * p.unseenUser,
		bias:       p.bias,
	}
	for _, other := range p.alternatives {
		study.alternatives = append(study.alternatives, min(max(value+(other-p.value)*math.Sqrt(ratio), 0), 1))
	}
	interval := study.estimate("")
	width := interval.High - interval.Low
	doubt := math.Exp(rangeReach * math.Sqrt(usersDoubt/float64(p.users-1)+errorsDoubt/p.errors()))
	return Range{width, width / doubt, min(width*doubt, 1)}
}

// Contrast predicts what [Compare] would find between two systems.
type Contrast struct {
	system, baseline *Pilot
	difference       pairing
}

// Against pairs a system's pilot with its baseline's. It reports false if they are too little to predict from.
func (p *Pilot) Against(baseline *Pilot) (Contrast, bool) {
	if math.IsNaN(p.value-baseline.value) || p.Check() != nil && baseline.Check() != nil {
		return Contrast{}, false
	}
	return Contrast{p, baseline, pairUp(p.people, p.measurement, baseline.people, baseline.measurement)}, true
}

// outlook is what to expect of a difference in a study.
type outlook struct {
	loss, doubt float64 // by how much the system is worse, and the pilot's standard error of that
	study       pairing
}

// at moves both systems alike on the probit scale, since a pilot cannot tell which loses more as users are added.
func (c Contrast) at(users int) outlook {
	from := (c.system.value + c.baseline.value) / 2
	to, share, stretch := c.baseline.carry(from, users), c.baseline.share(users), 1.0
	if to != from {
		normal := distuv.UnitNormal
		stretch = normal.Prob(normal.Quantile(to)) / normal.Prob(normal.Quantile(from))
	}
	return outlook{
		loss:  stretch * lossOf(c.system.name, c.system.value-c.baseline.value),
		doubt: stretch * c.difference.standardError(),
		study: pairing{
			users: users, variance: share * varianceRatio(from, to) * c.difference.variance,
			unseenUser: share * c.difference.unseenUser,
		},
	}
}

// Finds is the chance that a study finds the pilot's difference, at a two-sided level such as 0.05.
func (c Contrast) Finds(users int, level float64) Range {
	o := c.at(users)
	critical := student(users).Quantile(1-level/2) * o.study.standardError()
	// A difference that hardly stands out from its error is more often overstated than understated.
	trust := math.Abs(o.loss) / math.Hypot(o.loss, o.doubt)
	r := o.chance(math.Abs(o.loss) - critical)
	r.Value = max(o.chance(trust*math.Abs(o.loss)-critical).Value, r.Low)
	return r
}

// NoWorse is the chance that a study shows the system to be no worse than its baseline by a margin.
func (c Contrast) NoWorse(users int, margin float64) Range {
	o := c.at(users)
	return o.chance(margin - o.study.worst(o.loss))
}

// chance is that of a study's estimate passing a limit, which the pilot's passes by so much. Its value is the mean
// over all that the true difference may be.
func (o outlook) chance(excess float64) Range {
	cdf, standardError := distuv.UnitNormal.CDF, o.study.standardError()
	mean := cdf(excess / math.Hypot(standardError, o.doubt))
	return Range{ // near 0 and 1, a mean can lie beyond the quantiles
		Value: mean,
		Low:   min(cdf((excess-rangeReach*o.doubt)/standardError), mean),
		High:  max(cdf((excess+rangeReach*o.doubt)/standardError), mean),
	}
}

// UsersFor finds the fewest users at which a prediction is enough, and the range of that number from the
// prediction's limits. Where [MostUsers] are too few, it gives +Inf.
func UsersFor(predict func(users int) Range, enough func(float64) bool) Range {
	fewest := func(part func(Range) float64) float64 {
		passes := func(users int) bool { return enough(part(predict(users))) }
		// The difference in a rate that nears its limit can shrink again, so the search goes up in steps.
		for from := LeastUsers; from <= MostUsers; from *= 2 {
			if to := min(2*from, MostUsers); passes(to) {
				return float64(from + sort.Search(to-from, func(i int) bool { return passes(from + i) }))
			}
		}
		return math.Inf(1)
	}
	low, high := fewest(func(r Range) float64 { return r.Low }), fewest(func(r Range) float64 { return r.High })
	return Range{fewest(func(r Range) float64 { return r.Value }), min(low, high), max(low, high)}
}
