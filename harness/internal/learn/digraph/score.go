package digraph

import (
	"math"
	"slices"
)

// row is what every user expects of each timing of one pair.
type row [timings][]expectation

// expectation gives a timing the density (floor + (gain·(value-mean)/scale)²)^(-(freedom+1)/2) / scale.
// In this form, one logarithm serves the product of many.
type expectation struct{ mean, gain, floor float32 }

func (m *Model) rowOf(p *Pair) *row {
	key := p.contexts()[contexts-1]
	if known, ok := m.rows.Load(key); ok {
		return known.(*row)
	}
	r := new(row)
	for t := range r {
		r[t] = make([]expectation, len(m.Users))
	}
	for u := range m.Users {
		for t, f := range m.Users[u].Effects.forecast(p, &ofUser) {
			spread := max(ownSpread*f.spread*math.Sqrt(1+f.doubt), leastSpread)
			floor := math.Pow(spread, 2.0/(freedom+1))
			r[t][u] = expectation{float32(f.mean), float32(math.Sqrt(floor/freedom) / spread), float32(floor)}
		}
	}
	m.rows.Store(key, r)
	return r
}

// Score sets each user's mean log-likelihood ratio for a take. It is safe for concurrent use.
func (m *Model) Score(take []Pair, scores []float64) {
	rows := make([]*row, len(take))
	for i := range take {
		rows[i] = m.rowOf(&take[i])
	}
	clear(scores)
	products := make([]float64, len(scores))
	for t, r := range m.rhythmOf(take) {
		if len(r.observed) == 0 {
			continue
		}
		count, background := float64(len(r.observed)), 0.0
		const atOnce = 24 // factors, which stay far below 1e12 each
		for some := range slices.Chunk(r.observed, atOnce) {
			for u := range products {
				products[u] = 1
			}
			for _, o := range some {
				multiply(products, rows[o.pair][t], float32(o.value), float32(1/o.scale))
				background += logDensity(o.value/o.scale, 1)
			}
			for u, product := range products {
				scores[u] -= (freedom + 1) / 2.0 * math.Log(product) / count
			}
		}
		noise := ownSpread * m.Scales[t] / math.Sqrt(count) // of the tempo, as measured
		own, all := math.Hypot(tempoDrift*m.TempoSpreads[t], noise), logDensity(r.tempo, m.TempoSpreads[t])
		for u := range scores {
			scores[u] += tempoWeight[t]*(logDensity(r.tempo-m.Users[u].Tempos[t], own)-all) - background/count
		}
	}
}

func multiply(products []float64, users []expectation, value, precision float32) {
	for u, e := range users[:len(products)] {
		z := (value - e.mean) * e.gain * precision
		products[u] *= float64(e.floor + z*z)
	}
}

// IsWhole reports whether the sizes of a model that was read from a file fit together.
func (m *Model) IsWhole() bool {
	return len(m.Centres) == timings && len(m.Scales) == timings && len(m.TempoSpreads) == timings &&
		m.Background.isWhole() &&
		!slices.ContainsFunc(m.Users, func(u User) bool { return len(u.Tempos) != timings || !u.Effects.isWhole() })
}

func (e *Effects) isWhole() bool {
	isUneven := func(row []float32) bool { return len(row) != len(e.Contexts) }
	return len(e.Shifts) == timings && len(e.Spreads) == timings && len(e.Weights) == timings &&
		!slices.ContainsFunc(slices.Concat(e.Shifts, e.Spreads, e.Weights), isUneven)
}
