package digraph

import (
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
)

// A pair of keys lies in four contexts: that of all typing, of its first key, of its second, and of just that pair.
const contexts = 4

func (p *Pair) contexts() [contexts]int64 {
	first, second := int64(p.First)<<KeyBits, int64(p.Second)
	const kind = 1 << (2 * KeyBits)
	return [contexts]int64{0, kind + first, 2*kind + second, 3*kind + first + second}
}

// relevance says for each timing and context how many observations move an effect halfway from 0 to their mean.
type relevance [timings][contexts]float64

var (
	ofBackground = relevance{{5, 5, 5, 5}, {5, 5, 5, 5}, {5, 5, 5, 5}}
	// A hold belongs mostly to its key, and a gap to its pair.
	ofUser    = relevance{hold: {1, 4, 12, 12}, downDown: {1, 8, 8, 2}, upUp: {1, 8, 8, 2}}
	ofSpreads = [contexts]float64{30, 30, 30, 30}
)

// Effects are what each context adds to each timing. The tables have a row for each timing.
type Effects struct {
	Contexts []int64     `stored:"contexts"` // ascending
	Shifts   [][]float32 `stored:"shifts"`   // of the mean
	Spreads  [][]float32 `stored:"spreads"`  // of the logarithm of the spread
	Weights  [][]float32 `stored:"weights"`  // about how many observations there were
}

// forecast is what effects expect of a timing.
type forecast struct {
	mean, spread float64
	doubt        float64 // the variance of the mean, in units of the spread
}

func (e *Effects) forecast(p *Pair, r *relevance) (f [timings]forecast) {
	for c, context := range p.contexts() {
		at, seen := slices.BinarySearch(e.Contexts, context)
		for t := range f {
			weight := 0.0
			if seen {
				f[t].mean += float64(e.Shifts[t][at])
				f[t].spread += float64(e.Spreads[t][at])
				weight = float64(e.Weights[t][at])
			}
			f[t].doubt += 1 / (weight + r[t][c])
		}
	}
	for t := range f {
		f[t].spread = math.Exp(f[t].spread)
	}
	return f
}

// observation is one timing, and the spread that is expected of it before any effects.
type observation struct {
	pair         int
	value, scale float64
}

func fitEffects(pairs []Pair, observed [timings][]observation, r *relevance) Effects {
	placesOf := map[[2]int32]*[contexts]int{}
	places := make([]*[contexts]int, len(pairs))
	var e Effects
	for i, p := range pairs {
		keys := [2]int32{p.First, p.Second}
		if places[i] = placesOf[keys]; places[i] == nil {
			places[i] = new([contexts]int)
			placesOf[keys] = places[i]
			all := p.contexts()
			e.Contexts = append(e.Contexts, all[:]...)
		}
	}
	slices.Sort(e.Contexts)
	e.Contexts = slices.Compact(e.Contexts)
	for keys, place := range placesOf {
		for c, context := range (&Pair{First: keys[0], Second: keys[1]}).contexts() {
			place[c], _ = slices.BinarySearch(e.Contexts, context)
		}
	}
	for t := range timings {
		e.addTiming(observed[t], places, r[t])
	}
	return e
}

// addTiming fits Student-t errors by reweighting: first the means, and then one scoring step for the spreads.
func (e *Effects) addTiming(observed []observation, places []*[contexts]int, relevance [contexts]float64) {
	const rounds = 3
	n := len(observed)
	shifts, spreads := newSum(len(e.Contexts), observed, places), newSum(len(e.Contexts), observed, places)
	residuals, weights, scales := make([]float64, n), make([]float64, n), make([]float64, n)
	steps, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
	for i, o := range observed {
		residuals[i], scales[i] = o.value, o.scale
	}
	for range rounds {
		for i := range observed {
			weights[i] = weight(residuals[i] / scales[i])
		}
		shifts.improve(residuals, weights, relevance)
		shifts.improve(residuals, weights, relevance)
		for i, place := range shifts.places {
			leverage := 0.0 // an observation has drawn its own effects towards itself
			for c, at := range place {
				leverage += weights[i] / (shifts.weights[at] + relevance[c])
			}
			z := residuals[i] / scales[i] * math.Sqrt(1+leverage)
			steps[i] = (weight(z)*z*z - 1) * (freedom + 3) / (2 * freedom)
		}
		spreads.improve(steps, ones, ofSpreads)
		for i, o := range observed {
			scales[i] = o.scale * math.Exp(spreads.at(i))
		}
	}
	e.Shifts = append(e.Shifts, slice.Convert[float32](shifts.effects))
	e.Spreads = append(e.Spreads, slice.Convert[float32](spreads.effects))
	e.Weights = append(e.Weights, slice.Convert[float32](shifts.weights))
}

// sum explains each observation as the sum of its contexts' effects.
type sum struct {
	places           []*[contexts]int // of each observation
	effects, weights []float64
}

func newSum(size int, observed []observation, places []*[contexts]int) *sum {
	s := &sum{effects: make([]float64, size), weights: make([]float64, size)}
	s.places = make([]*[contexts]int, len(observed))
	for i, o := range observed {
		s.places[i] = places[o.pair]
	}
	return s
}

func (s *sum) at(observation int) (total float64) {
	for _, at := range s.places[observation] {
		total += s.effects[at]
	}
	return total
}

// improve is one sweep of backfitting. It takes what it explains out of the residuals.
func (s *sum) improve(residuals, weights []float64, relevance [contexts]float64) {
	clear(s.weights)
	totals, changes := make([]float64, len(s.effects)), make([]float64, len(s.effects))
	for c := range contexts {
		for i, place := range s.places {
			totals[place[c]] += weights[i] * residuals[i]
			s.weights[place[c]] += weights[i]
		}
		for at, total := range totals {
			if total != 0 {
				changes[at] = (total - relevance[c]*s.effects[at]) / (s.weights[at] + relevance[c])
				s.effects[at] += changes[at]
			}
		}
		for i, place := range s.places {
			residuals[i] -= changes[place[c]]
		}
		clear(totals)
	}
}
