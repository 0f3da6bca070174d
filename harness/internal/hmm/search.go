package hmm

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
)

// confidence returns by how many standard errors a user must trail to be dropped, given
// how many users the guide ranks higher. Only a true winner can be dropped wrongly, and
// that is likeliest to be one of the first, so the tolerated risk grows as the rank squared.
func confidence(rank int) float64 {
	const most, least = 4.25, 2.75
	return math.Sqrt(max(most*most-4*math.Log(float64(max(rank, 1))), least*least))
}

// The favourite's full model scores each frame differently from its guide, and pays for transitions.
// shared is the share of that difference which is expected of the other users too, because it is
// caused by the frame and not by the model.
const shared = 0.5

// Guide holds the scores of a test under a small model of each user. It only orders the work of
// [Search] and reduces its variance: no user is dropped because of these scores alone.
type Guide struct {
	scores [][]float64 // for each user and frame
	totals []float64   // for each user
	spread []float64   // for each frame, the SD over users
}

// NewGuide scores the test against one small model for each user.
func NewGuide(models []Model, test feature.Matrix) Guide {
	g := Guide{spread: make([]float64, test.Frames)}
	mean, users := make([]float64, test.Frames), float64(len(models))
	for _, model := range models {
		scores := bestStates(model.Emissions(test, 0, test.Frames))
		g.scores, g.totals = append(g.scores, scores), append(g.totals, floats.Sum(scores))
		floats.AddScaled(mean, 1/users, scores)
	}
	for _, scores := range g.scores {
		for t, x := range scores {
			g.spread[t] += (x - mean[t]) * (x - mean[t]) / users
		}
	}
	for t, variance := range g.spread {
		g.spread[t] = math.Sqrt(variance)
	}
	return g
}

func (g Guide) rank(user int) int {
	return floats.Count(func(total float64) bool { return total > g.totals[user] }, g.totals)
}

// bestStates returns each frame's log-likelihood in its best state. Unlike a path's
// score, it needs no neighbouring frames.
func bestStates(emissions feature.Matrix) []float64 {
	best := make([]float64, emissions.Frames)
	for s := range emissions.Width {
		for t, x := range emissions.Column(s) {
			if s == 0 || float64(x) > best[t] {
				best[t] = float64(x)
			}
		}
	}
	return best
}

// Search returns each model's [Model.Score], or NaN where a sample of the frames shows
// that it is not the best. The guide's favourite is scored in full. Each rival is then
// scored on more and more frames, until it trails the best so far or is complete.
// The test has more than [SampleStep] frames.
func Search(models []Model, guide Guide, test feature.Matrix) []float64 {
	scores := slices.Repeat([]float64{math.NaN()}, len(models))
	favourite := floats.MaxIdx(guide.totals)
	emissions := models[favourite].sift(test, 0, test.Frames, exactMargin)
	best := models[favourite].Markov.Viterbi(nil, emissions, 0, test.Frames)
	scores[favourite] = best / float64(test.Frames)

	r := newRace(guide, favourite, bestStates(emissions), best, test)
	for _, rival := range r.open(models, favourite) {
		if r.survives(rival, best) {
			emissions = rival.model.sift(test, 0, test.Frames, exactMargin)
			total := rival.model.Markov.Viterbi(nil, emissions, 0, test.Frames)
			scores[rival.user], best = total/float64(test.Frames), max(best, total)
		}
	}
	return scores
}

// race predicts each rival's frame scores from the guide, and estimates the prediction's error from a sample.
type race struct {
	sample
	guide    Guide
	shuffled feature.Matrix // the test, in the sample's order
	shift    []float64      // added to a guide's frames to predict the full model's
	offset   float64        // likewise for their sum, with an allowance for transitions
	noise    float64        // the rivals' mean variance in the first round, for each unit of its spread
}

func newRace(guide Guide, favourite int, frames []float64, total float64, test feature.Matrix) *race {
	r := &race{guide: guide, shift: floats.SubTo(make([]float64, test.Frames), frames, guide.scores[favourite])}
	floats.Scale(shared, r.shift)
	r.offset = floats.Sum(r.shift) + shared*(total-floats.Sum(frames))

	// Sample most where users differ or the guide was wrong, and every frame somewhat.
	weights, usual := make([]float64, test.Frames), floats.Sum(r.shift)/float64(test.Frames)
	for t := range weights {
		weights[t] = math.Hypot(guide.spread[t], r.shift[t]-usual)
	}
	floats.AddConst(max(floats.Sum(weights)/float64(2*test.Frames), 1e-9), weights)
	r.sample, r.shuffled = newSample(weights), feature.NewMatrix(test.Frames, test.Width)
	for i := range test.Width {
		from, to := test.Column(i), r.shuffled.Column(i)
		for at, t := range r.order {
			to[at] = from[t]
		}
	}
	return r
}

type rival struct {
	user    int
	model   Model
	misses  []float64 // the prediction's error at each frame so far
	promise float64   // orders the rivals, so that the best score rises early
}

// open runs the first round, and returns the rivals with the most promising first.
func (r *race) open(models []Model, favourite int) []*rival {
	var rivals []*rival
	for user, model := range models {
		if user != favourite {
			rivals = append(rivals, &rival{user: user, model: model})
		}
	}
	for _, rival := range rivals {
		total, variance := r.estimate(rival, r.rounds[0])
		rival.promise = total + r.guide.totals[rival.user]
		r.noise += variance / r.rounds[0].spread / float64(len(rivals))
	}
	slices.SortStableFunc(rivals, func(a, b *rival) int { return cmp.Compare(b.promise, a.promise) })
	return rivals
}

func (r *race) survives(rival *rival, best float64) bool {
	// A variance from few frames is unreliable, so the mean variance of all rivals counts as this many more frames.
	const borrowed = 4 * SampleStep
	errors := confidence(r.guide.rank(rival.user))
	for _, round := range r.rounds {
		total, variance := r.estimate(rival, round)
		n := float64(len(round.unseen))
		variance = (n*variance + borrowed*r.noise*round.spread) / (n + borrowed)
		if total+errors*math.Sqrt(variance) < best {
			return false
		}
	}
	return true
}

func (r *race) estimate(rival *rival, round round) (total, variance float64) {
	r.extend(rival, len(round.unseen))
	missed, variance := round.estimate(rival.misses)
	return r.guide.totals[rival.user] + r.offset + missed, variance
}

// extend scores a rival on the sample's first n frames.
func (r *race) extend(rival *rival, n int) {
	done := len(rival.misses)
	if done == n {
		return
	}
	for i, score := range bestStates(rival.model.sift(r.shuffled, done, n, sampleMargin)) {
		t := r.order[done+i]
		rival.misses = append(rival.misses, score-r.guide.scores[rival.user][t]-r.shift[t])
	}
}
