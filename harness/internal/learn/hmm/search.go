package hmm

import (
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/learn/gmm"
)

// Search returns, for each test, each model's [HMM.Score], or NaN where a sample of the frames shows
// that it is not the best. The guide's favourite is scored in full. Each rival is then
// scored on more and more frames, until it trails the best so far or leads and is scored in full too.
//
// The pool holds the tests in the order of their guides, and each has more than [SampleStep] frames.
// They are searched in step, so that a model is read from memory once for all of them,
// but no test's result depends on another.
func Search(models []HMM, guides []Guide, pool *gmm.Pool) [][]float64 {
	s := search{models, pool, make([][]int32, len(models))}
	var races []*race
	var favourites []*rival
	first := 0
	for _, guide := range guides {
		r, favourite := newRace(guide, first)
		races, favourites, first = append(races, r), append(favourites, favourite), first+r.frames
	}
	scores := slice.Map(races, func(r *race) []float64 { return r.scores })
	s.finish(favourites)
	var sampled []*rival
	for _, r := range races {
		sampled = append(sampled, r.rivals...)
	}
	for len(races) > 0 {
		s.sample(sampled)
		sampled = sampled[:0]
		var finished []*rival
		for _, r := range races {
			more, leader := r.next()
			sampled = append(sampled, more...)
			if leader != nil {
				finished = append(finished, leader)
			}
		}
		s.finish(finished)
		races = slices.DeleteFunc(races, func(r *race) bool { return len(r.rivals) == 0 })
	}
	return scores
}

type search struct {
	models []HMM
	pool   *gmm.Pool
	places [][]int32 // room for each model's part of a round
}

func (s search) byUser(rivals []*rival) [][]*rival {
	groups := make([][]*rival, len(s.models))
	for _, u := range rivals {
		groups[u.user] = append(groups[u.user], u)
	}
	return slices.DeleteFunc(groups, func(group []*rival) bool { return len(group) == 0 })
}

// finish scores the rivals in full.
func (s search) finish(rivals []*rival) {
	for _, group := range s.byUser(rivals) {
		var places []int32
		for _, u := range group {
			for t := range u.frames {
				places = append(places, int32(u.first+t))
			}
		}
		model := s.models[group[0].user]
		emissions := model.exactEmissions(s.pool, places)
		best, at := bestStates(emissions), 0
		for _, u := range group {
			u.finish(model.Markov.Viterbi(nil, emissions, at, at+u.frames))
			if u.order == nil {
				u.drawSample(u.user, best[at:at+u.frames])
			}
			at += u.frames
		}
	}
}

// sample gives each rival one more round. Only the scoring goes user by user, since rivals share their race's memory.
func (s search) sample(rivals []*rival) {
	for _, u := range rivals {
		for _, t := range u.unsampled() {
			s.places[u.user] = append(s.places[u.user], int32(u.first+t))
		}
	}
	best := make([][]float32, len(s.models))
	for user, places := range s.places {
		if len(places) > 0 {
			best[user], s.places[user] = bestStates(s.models[user].roughEmissions(s.pool, places)), places[:0]
		}
	}
	for _, u := range rivals {
		n := len(u.unsampled())
		u.estimate(best[u.user][:n])
		best[u.user] = best[u.user][n:]
	}
}
