package hmm

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/slice"
)

// confidence returns by how many standard errors a user must trail to be dropped, given
// how many users the guide ranks higher. Only a true winner can be dropped wrongly, and
// that is likeliest to be one of the first, so the tolerated risk grows as the rank squared.
func confidence(rank int) float64 {
	const most, least = 4, 2.6
	return math.Sqrt(max(most*most-4*math.Log(float64(max(rank, 1))), least*least))
}

// The favourite's full model scores each frame differently from its guide, and pays for transitions.
// shared is the share of that difference which is expected of the other users too, because it is
// caused by the frame and not by the model.
const shared = 0.5

// race is the search for one test's winner. It predicts each rival's frame scores from the guide,
// and estimates the prediction's error from a sample.
type race struct {
	guide         Guide
	first, frames int       // the test's places in the pool
	scores        []float64 // for each user; NaN until scored in full
	best          float64   // the highest total so far
	rivals        []*rival  // the users who are neither dropped nor scored in full

	sample
	slope  float64   // a guide's frames times this...
	shift  []float64 // ...plus these predict the full model's
	offset float64   // the sum of the shifts, with an allowance for transitions
	noise  float64   // the rivals' mean variance in the first round, for each unit of its spread
}

// rival is one user in one race.
type rival struct {
	*race
	user   int
	errors float64   // the standard errors by which the user must trail to be dropped
	misses []float64 // the prediction's error at each frame of the sample so far

	had             int     // the rounds of the sample so far
	total, variance float64 // the estimate from them
}

// newRace also returns the guide's favourite, who must be the first to finish.
func newRace(guide Guide, first int) (r *race, favourite *rival) {
	r = &race{guide: guide, first: first, frames: len(guide.spread), best: math.Inf(-1)}
	for user := range guide.totals {
		r.scores = append(r.scores, math.NaN())
		r.rivals = append(r.rivals, &rival{race: r, user: user, errors: confidence(guide.ranks[user])})
	}
	return r, r.rivals[floats.MaxIdx(guide.totals)]
}

// finish records a user's exact total.
func (u *rival) finish(total float64) {
	u.scores[u.user], u.best = total/float64(u.frames), max(u.best, total)
	u.rivals = slices.DeleteFunc(u.rivals, func(other *rival) bool { return other == u })
}

// drawSample learns from the favourite's scores of the frames how the full models differ from the guides.
func (r *race) drawSample(favourite int, scores []float32) {
	full, guided := make([]float64, r.frames), make([]float64, r.frames)
	for t, score := range scores {
		full[t], guided[t] = float64(score), r.guide.at(t, favourite)
	}
	// On an unusual frame, an overfitted model falls far lower than its guide does.
	_, r.slope = stat.LinearRegression(guided, full, nil, false)
	if !(r.slope > 1) { // true for NaN too
		r.slope = 1
	}
	r.shift = floats.AddScaledTo(make([]float64, r.frames), full, -r.slope, guided)
	floats.Scale(shared, r.shift)
	r.offset = floats.Sum(r.shift) + shared*(r.best-floats.Sum(full))

	// Sample most where users differ, the guide was wrong or the frame is unusual; and every frame somewhat.
	weights, usual, highest := make([]float64, r.frames), stat.Mean(r.shift, nil), floats.Max(full)
	for t := range weights {
		differ, wrong, unusual := r.slope*r.guide.spread[t], r.shift[t]-usual, (highest-full[t])/2
		weights[t] = math.Sqrt(differ*differ + wrong*wrong + unusual*unusual)
	}
	floats.AddConst(max(stat.Mean(weights, nil)/10, 1e-9), weights)
	r.sample = newSample(weights)
}

// unsampled returns the frames that the user's next round adds.
func (u *rival) unsampled() []int { return u.order[len(u.misses):len(u.rounds[u.had].unseen)] }

// estimate takes in the user's scores of the unsampled frames.
func (u *rival) estimate(fresh []float32) {
	u.misses = slices.Grow(u.misses, len(fresh))
	for i, t := range u.unsampled() {
		u.misses = append(u.misses, float64(fresh[i])-u.slope*u.guide.at(t, u.user)-u.shift[t])
	}
	round := u.rounds[u.had]
	missed, variance := round.estimate(u.misses)
	u.total, u.variance = u.slope*u.guide.totals[u.user]+u.offset+missed, variance
	if u.had == 0 {
		u.noise += variance / round.spread / float64(len(u.scores)-1)
	}
	u.had++
}

// deviation returns the standard error of the user's total.
func (u *rival) deviation() float64 {
	// A variance from few frames is unreliable, so the mean variance of all rivals counts as this many more frames.
	const borrowed = 4 * SampleStep
	n := float64(len(u.misses))
	return math.Sqrt((n*u.variance + borrowed*u.noise*u.rounds[u.had-1].spread) / (n + borrowed))
}

func (u *rival) trails(total float64) bool { return u.total+u.errors*u.deviation() < total }

// next drops the rivals who trail the best total, and says who is to be scored on more frames, or else in full.
// Those who trail the leading rival wait, since that one's exact total will probably drop them.
func (r *race) next() (sampled []*rival, finished *rival) {
	r.rivals = slices.DeleteFunc(r.rivals, func(u *rival) bool { return u.trails(r.best) })
	if len(r.rivals) == 0 {
		return nil, nil
	}
	leader := slices.MaxFunc(r.rivals, func(a, b *rival) int { return cmp.Compare(a.total, b.total) })
	sampled = slice.Filter(r.rivals, func(u *rival) bool { return u.had < len(r.rounds) && !u.trails(leader.total) })
	if len(sampled) == 0 || len(sampled) == 1 && sampled[0] == leader && leader.total > r.best {
		return nil, leader
	}
	return sampled, nil
}
