package press

import (
	"math"

	"earmark/harness/internal/base/slice"
)

// What is expected before anything is heard. Times are in seconds, and levels in dB.
const (
	usualHold      = 0.095
	usualGap       = 0.22
	slowHold       = 0.18
	slowGap        = 0.6
	usualSoftening = 13 // from a press to its release

	levelSpread   = 4.5
	holdSpread    = 0.22 // of the logarithm, within one person
	anyHoldSpread = 0.45 // and among all people
	gapSpread     = 0.6
	anyGapSpread  = 1.2
)

// role is what an impact is to a key.
type role int

const (
	asPress role = iota
	asRelease
	roles
)

// style is how one keyboard sounds and how one person types.
type style struct {
	isGuess   bool
	levels    [roles]bell
	hold, gap bell    // of the logarithms
	unheard   float64 // the share of releases
	pauses    float64 // the share of gaps
	// strangeness says of each impact how unlike the timbre of presses, and of releases, its own is.
	strangeness [][roles]float64
}

// bell is a Student-t distribution with 5 degrees of freedom.
type bell struct{ centre, spread float64 }

// fit is the logarithm of the density, less that at the centre.
func (b bell) fit(x float64) float64 {
	z := (x - b.centre) / b.spread
	return -3 * math.Log(1+z*z/5)
}

// given moves the bell towards some values. Few values move its centre readily, but not its spread.
func (b bell) given(values []float64, spreadWeight float64) bell {
	const centreWeight = 0.5 // as numbers of values
	if len(values) == 0 {
		return b
	}
	n := float64(len(values))
	centre := (n*slice.Median(values) + centreWeight*b.centre) / (n + centreWeight)
	deviations := spreadWeight * b.spread
	for _, x := range values {
		deviations += 1.2 * min(math.Abs(x-centre), 3*b.spread)
	}
	return bell{centre, deviations / (n + spreadWeight)}
}

// learn returns the style of a reading or, without one, a style that allows for anybody.
func (p *passage) learn(found reading, count int) *style {
	keys, surest := found.keys, found.keys
	if count == anyCount {
		surest = found.clearKeys()
	}
	var members [roles][]int
	var levels [roles][]float64
	add := func(r role, impact int) {
		members[r], levels[r] = append(members[r], impact), append(levels[r], p.impacts[impact].level)
	}
	var gaps []float64
	s, share := &style{isGuess: keys == nil}, 1/float64(len(keys)+1)
	for i, k := range keys {
		if k.release == unheard {
			s.unheard += share
		}
		if i > 0 && !k.doubled {
			gap := p.between(keys[i-1].press, k.press)
			gaps = append(gaps, math.Log(gap))
			if gap > longestGap {
				s.pauses += share
			}
		}
	}
	for _, k := range surest {
		if !k.doubled {
			add(asPress, k.press)
		}
		if k.release != unheard && !k.hidden {
			add(asRelease, k.release)
		}
	}
	holds := p.holds(surest)
	for i, hold := range holds {
		holds[i] = math.Log(hold)
	}
	s.levels[asPress] = bell{p.typical.level, levelSpread}.given(levels[asPress], 5)
	s.levels[asRelease] = bell{p.typical.level - usualSoftening, levelSpread}.given(levels[asRelease], 5)
	s.hold = bell{math.Log(usualHold), holdSpread}.given(holds, 5)
	s.gap = bell{math.Log(usualGap), gapSpread}.given(gaps, 2)
	if keys == nil {
		s.hold.spread, s.gap.spread, s.pauses = anyHoldSpread, anyGapSpread, 0.5
	}
	s.strangeness = p.strangeness(members)
	return s
}

func (p *passage) between(first, second int) float64 {
	return p.impacts[second].time - p.impacts[first].time
}

// holds returns those of the keys whose release has a place.
func (p *passage) holds(keys []key) []float64 {
	var holds []float64
	for _, k := range keys {
		if k.release != unheard {
			holds = append(holds, p.between(k.press, k.release))
		}
	}
	return holds
}

// strangeness measures each impact's distance from the mean timbre of each role: 0 is usual. An impact
// is left out of its own role's mean, or a wrong reading would confirm itself.
func (p *passage) strangeness(members [roles][]int) [][roles]float64 {
	const leastMembers, leastVariance = 3, 4
	const slack, usualDistance = 8, 10 // which give the distances heavy tails
	strangeness := make([][roles]float64, len(p.impacts))
	if min(len(members[asPress]), len(members[asRelease])) < leastMembers {
		return strangeness
	}
	var means [roles]timbre
	var variance timbre
	for r, impacts := range members {
		for _, i := range impacts {
			for band, value := range p.impacts[i].timbre {
				means[r][band] += value / float32(len(impacts))
			}
		}
		for _, i := range impacts {
			for band, value := range p.impacts[i].timbre {
				away := value - means[r][band]
				variance[band] += away * away / float32(len(members[asPress])+len(members[asRelease]))
			}
		}
	}
	for r, impacts := range members {
		for i := range p.impacts {
			for band, value := range p.impacts[i].timbre {
				away := value - means[r][band]
				strangeness[i][r] += float64(away * away / (variance[band] + leastVariance))
			}
		}
		n := float64(len(impacts))
		for _, i := range impacts {
			strangeness[i][r] *= n * n / ((n - 1) * (n - 1))
		}
		for i := range strangeness {
			strangeness[i][r] = 2 * math.Log((slack+strangeness[i][r])/(slack+usualDistance))
		}
	}
	return strangeness
}
