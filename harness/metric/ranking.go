package metric

import "sort"

// ranking holds trials in ascending order of score. Those of a set are not copied: each is its
// place in the set's tables, which takes four bytes.
type ranking struct {
	layout  *layout // nil for trials without users
	places  []uint32
	scores  []float64 // without users, or as a faster way to a few trials' scores
	*piling           // nil if all were sorted at once
}

func (r *ranking) len() int { return max(len(r.places), len(r.scores)) }

func (r *ranking) score(i int) float64 {
	if len(r.scores) > 0 {
		return r.scores[i]
	}
	return r.layout.score(r.inOrder(i, i+1)[0])
}

// span is where one genuine score stands among the impostors' scores: how many are lower, and how many no higher.
type span struct{ below, upTo uint32 }

// spansOf returns one for each genuine trial.
func spansOf(genuine, impostor *ranking) []span {
	spans, below, upTo := make([]span, genuine.len()), 0, 0
	for i := range spans {
		value := genuine.score(i)
		below = impostor.firstFrom(below, func(score float64) bool { return score >= value })
		upTo = impostor.firstFrom(max(below, upTo), func(score float64) bool { return score > value })
		spans[i] = span{uint32(below), uint32(upTo)}
	}
	return spans
}

// firstFrom is [sort.Search] for a trial that is expected soon after an index.
func (r *ranking) firstFrom(from int, passes func(score float64) bool) int {
	step := 1
	for ; from+step <= r.len() && !passes(r.score(from+step-1)); step *= 2 {
		from += step
	}
	return from + sort.Search(min(step-1, r.len()-from), func(i int) bool { return passes(r.score(from + i)) })
}

// countBelow returns how many trials score less than a value.
func (r *ranking) countBelow(value float64) int {
	return sort.Search(r.len(), func(i int) bool { return r.score(i) >= value })
}
