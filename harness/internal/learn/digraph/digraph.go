// Package digraph models the rhythm of any text.
//
// Each pair of successive keys has three timings. Each timing is the sum of the background's effects of those
// keys, the take's own tempo, the user's effects, and a Student-t error whose spread has effects too. Tempo
// changes with the day and the keyboard, so it counts once for a take, and not once for each key.
//
// The constants were chosen on the free text of Monaco and Tappert (2018).
package digraph

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
)

// KeyBits is the size of the number that stands for a key.
const KeyBits = 24

// The timings of a pair.
const (
	hold     = iota // of the first key
	downDown        // from its press to the next press
	upUp            // from its release to the next release
	timings
)

const (
	freedom     = 4    // of every Student-t
	knee        = 0.1  // seconds below which holds and releases count by differences, not by ratios
	longest     = 5    // seconds beyond which a time is a break, and no rhythm
	leastSpread = 0.01 // keeps a coarse clock, on which all times are equal, from dividing by 0
	ownSpread   = 0.7  // of one user's timings, as a share of the background's
	tempoDrift  = 0.35 // of one user's tempo from take to take, as a share of its spread over all users
)

// tempoWeight is what a take's tempo counts, beside the mean over its pairs. Keyboards change the holds most.
var tempoWeight = [timings]float64{hold: 0.03, downDown: 0.06, upUp: 0.06}

// Pair is two successive keys.
type Pair struct {
	First, Second int32
	times         [timings]float32 // on logarithmic scales; NaN where unknown
}

// Pairs returns those of a take, given each key's number, its hold and the time since the last press.
// A hold of 0 is unknown.
func Pairs(keys, holds, gaps []float32) []Pair {
	known := func(seconds float32) float64 {
		if seconds <= 0 || seconds > longest {
			return math.NaN()
		}
		return float64(seconds)
	}
	pairs := make([]Pair, max(len(keys)-1, 0))
	for i := range pairs {
		first, gap, second := known(holds[i]), known(gaps[i+1]), known(holds[i+1])
		pairs[i] = Pair{int32(keys[i]), int32(keys[i+1]), [timings]float32{
			hold:     float32(math.Log(first + knee)),
			downDown: float32(math.Log(gap)),
			upUp:     float32(math.Asinh((gap - first + second) / knee)),
		}}
	}
	return pairs
}

// weight is how much a Student-t trusts an error of z spreads.
func weight(z float64) float64 { return (freedom + 1) / (freedom + z*z) }

// logDensity is that of a Student-t, but for a constant.
func logDensity(deviation, spread float64) float64 {
	z := deviation / spread
	return -(freedom+1)/2.0*math.Log1p(z*z/freedom) - math.Log(spread)
}

// Model is some users, and the background that they are told from.
type Model struct {
	Centres      []float64 `stored:"centres"` // of each timing, before any effects
	Scales       []float64 `stored:"scales"`
	Background   Effects   `stored:"background"`
	TempoSpreads []float64 `stored:"tempo_spreads"` // over the background's takes
	Users        []User    `stored:"users"`

	rows sync.Map // from a pair's context to its *row
}

// User is how one user differs from the background.
type User struct {
	Effects Effects   `stored:"effects"`
	Tempos  []float64 `stored:"tempos"`
}

// Fit learns from the background's takes, and from those that takesOf returns for each of the users.
func Fit(ctx context.Context, background [][]Pair, users int, takesOf func(user int) [][]Pair) (*Model, error) {
	m := &Model{Users: make([]User, users)}
	m.fitBackground(background)
	return m, parallel.For(ctx, users, func(user int) error {
		m.Users[user] = m.fitUser(takesOf(user))
		return nil
	})
}

func (m *Model) fitBackground(takes [][]Pair) {
	pairs := slices.Concat(takes...)
	var observed [timings][]observation
	for t := range timings {
		total, deviations := 0.0, 0.0
		observed[t] = make([]observation, 0, len(pairs))
		for i, p := range pairs {
			if value := float64(p.times[t]); !math.IsNaN(value) {
				observed[t], total = append(observed[t], observation{pair: i, value: value}), total+value
			}
		}
		count := float64(max(len(observed[t]), 1))
		for i := range observed[t] {
			observed[t][i].value -= total / count
			deviations += math.Abs(observed[t][i].value)
		}
		m.Centres, m.Scales = append(m.Centres, total/count), append(m.Scales, max(deviations/count, leastSpread))
		for i := range observed[t] {
			observed[t][i].scale = m.Scales[t]
		}
	}
	m.Background = fitEffects(pairs, observed, &ofBackground)
	rhythms := slice.Map(slice.Sample(takes, 200), m.rhythmOf)
	for t := range timings {
		tempos := slice.Map(rhythms, func(r [timings]rhythm) float64 { return r[t].tempo })
		m.TempoSpreads = append(m.TempoSpreads, max(stat.PopStdDev(tempos, nil), leastSpread))
	}
}

func (m *Model) fitUser(takes [][]Pair) User {
	var observed [timings][]observation
	tempos, before := make([]float64, timings), 0
	for _, take := range takes {
		for t, r := range m.rhythmOf(take) {
			for _, o := range r.observed {
				observed[t] = append(observed[t], observation{before + o.pair, o.value, o.scale * ownSpread})
			}
			tempos[t] += r.tempo * float64(len(r.observed))
		}
		before += len(take)
	}
	for t := range tempos {
		tempos[t] /= float64(max(len(observed[t]), 1))
	}
	return User{fitEffects(slices.Concat(takes...), observed, &ofUser), tempos}
}

// rhythm is one timing of a take, less what the background expects and less the take's tempo.
type rhythm struct {
	tempo    float64
	observed []observation
}

func (m *Model) rhythmOf(take []Pair) (rhythms [timings]rhythm) {
	for t := range rhythms {
		rhythms[t].observed = make([]observation, 0, len(take))
	}
	for i := range take {
		for t, f := range m.Background.forecast(&take[i], &ofBackground) {
			if value := float64(take[i].times[t]); !math.IsNaN(value) {
				scale := max(m.Scales[t]*f.spread, leastSpread)
				rhythms[t].observed = append(rhythms[t].observed, observation{i, value - m.Centres[t] - f.mean, scale})
			}
		}
	}
	for t := range rhythms {
		if len(rhythms[t].observed) > 0 {
			rhythms[t].centre()
		}
	}
	return rhythms
}

// centre takes out the tempo. It also moves the scales halfway to the take's own, which is partly the day's.
func (r *rhythm) centre() {
	const rounds, outlier = 4, 4
	for range rounds {
		total, weights := 0.0, 0.0
		for _, o := range r.observed {
			w := weight((o.value-r.tempo)/o.scale) / (o.scale * o.scale)
			total, weights = total+w*o.value, weights+w
		}
		r.tempo = total / weights
	}
	deviations := 1.0 // as of one more pair
	for i, o := range r.observed {
		r.observed[i].value -= r.tempo
		deviations += min(math.Abs(o.value-r.tempo)/o.scale, outlier)
	}
	stretch := math.Sqrt(deviations / float64(len(r.observed)+1))
	for i := range r.observed {
		r.observed[i].scale *= stretch
	}
}
