package metric

import (
	"math"
	"sort"
)

// ranking holds trials in ascending order of score. Those of a set are not copied: each is its
// place in the set's tables, which takes four bytes.
type ranking struct {
	layout *layout // nil for trials without users
	places []uint32
	scores []float64 // without users, or as a faster way to a few trials' scores
}

func (r *ranking) len() int { return max(len(r.places), len(r.scores)) }

func (r *ranking) score(i int) float64 {
	if len(r.scores) > 0 {
		return r.scores[i]
	}
	return *r.layout.cell(r.layout.column(r.places[i]), r.places[i])
}

// pair is who gave a trial's test, and whose model it met.
type pair struct{ user, model int32 }

func alone(user int) pair { return pair{int32(user), int32(user)} }

// pair returns that of a trial. The ranking must have users.
func (r *ranking) pair(i int) pair {
	c := r.layout.column(r.places[i])
	return pair{r.layout.testUsers[c.firstTest+r.places[i]-c.top], c.model}
}

// block returns the scores of the next few trials from an index on. They may lie in the buffer.
func (r *ranking) block(from int, buffer *[blockSize]float64) []float64 {
	if len(r.scores) > 0 {
		return r.scores[from:]
	}
	scores := buffer[:min(blockSize, r.len()-from)]
	r.layout.scores(r.places[from:], scores)
	return scores
}

// span is where one genuine score stands among the impostors' scores: how many are lower, and how many no higher.
type span struct{ below, upTo uint32 }

// spansOf returns one for each genuine trial, in one pass over both kinds.
func spansOf(genuine, impostor *ranking) []span {
	spans := make([]span, genuine.len())
	var buffer [blockSize]float64
	var ahead []float64 // the next impostors' scores
	passed, last := 0, math.NaN()
	pass := func(limit float64, equalToo bool) uint32 {
		for ; passed < impostor.len(); passed, ahead = passed+1, ahead[1:] {
			if len(ahead) == 0 {
				ahead = impostor.block(passed, &buffer)
			}
			if ahead[0] > limit || ahead[0] == limit && !equalToo {
				break
			}
		}
		return uint32(passed)
	}
	for i := range spans {
		if value := genuine.score(i); value == last {
			spans[i] = spans[i-1]
		} else {
			spans[i], last = span{pass(value, false), pass(value, true)}, value
		}
	}
	return spans
}

// countBelow returns how many trials score less than a value.
func (r *ranking) countBelow(value float64) int {
	return sort.Search(r.len(), func(i int) bool { return r.score(i) >= value })
}
