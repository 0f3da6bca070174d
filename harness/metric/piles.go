package metric

import (
	"context"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
)

// pile is a range of a ranking that has the right trials, though perhaps not yet in order.
type pile struct {
	sync.Mutex
	from, to int
	sorted   bool
}

// piling is the state of a large ranking, whose piles are sorted only when they are needed. An EER needs few of them.
type piling struct {
	piles    []pile
	unsorted atomic.Int32
}

// newRanking takes over the places.
func newRanking(tables *layout, places []uint32) ranking {
	r, s := ranking{layout: tables, places: places}, sorter[uint32]{scoresOf: tables.scores}
	if len(places) <= copiedItems {
		s.sort(places)
		r.scores = slice.Map(places, tables.score)
		return r
	}
	r.piling = &piling{}
	for from, to := range s.split(places) {
		r.piles = append(r.piles, pile{from: from, to: to})
		r.unsorted.Add(1)
	}
	return r
}

// pilesIn returns those that hold trials from one index up to another, or none once all are sorted.
func (p *piling) pilesIn(from, to int) []pile {
	if p == nil || p.unsorted.Load() == 0 {
		return nil
	}
	rest := p.piles[sort.Search(len(p.piles), func(i int) bool { return p.piles[i].to > from }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].from >= to })]
}

// inOrder returns the places of the trials from one index up to another.
func (r *ranking) inOrder(from, to int) []uint32 {
	piles := r.pilesIn(from, to)
	for i := range piles {
		r.sortPile(&piles[i])
	}
	return r.places[from:to]
}

// inAnyOrder passes on the same places, some at a time.
func (r *ranking) inAnyOrder(from, to int, visit func(places []uint32)) {
	r.inOrder(from, from) // sorts a pile that is cut there
	r.inOrder(to, to)
	piles := r.pilesIn(from, to)
	for i := range piles {
		p := &piles[i]
		end := min(p.to, to)
		p.Lock()
		visit(r.places[from:end])
		p.Unlock()
		from = end
	}
	visit(r.places[from:to])
}

func (r *ranking) sortAll(ctx context.Context) error {
	piles := r.pilesIn(0, r.len())
	return parallel.For(ctx, len(piles), func(i int) error {
		r.sortPile(&piles[i])
		return nil
	})
}

func (r *ranking) sortPile(p *pile) {
	p.Lock()
	defer p.Unlock()
	if !p.sorted {
		s := pileSorters.Get().(*pileSorter)
		s.sort(r.layout, r.places[p.from:p.to])
		pileSorters.Put(s)
		p.sorted = true
		r.unsorted.Add(-1)
	}
}

// pileSorter fetches each score from the tables only once, since a pile's lie far apart.
type pileSorter struct {
	sorter sorter[scored[uint32]]
	trials []scored[uint32]
}

var pileSorters = sync.Pool{New: func() any {
	return &pileSorter{sorter: sorter[scored[uint32]]{scoresOf: ownScores[uint32]}}
}}

func (s *pileSorter) sort(tables *layout, places []uint32) {
	const mostFetched = 1 << 21
	if len(places) > mostFetched {
		sortBy(places, tables.scores)
		return
	}
	var scores [blockSize]float64
	trials := slices.Grow(s.trials[:0], len(places))
	for block := range slices.Chunk(places, blockSize) {
		tables.scores(block, scores[:len(block)])
		for i, place := range block {
			trials = append(trials, scored[uint32]{scores[i], place})
		}
	}
	s.sorter.sort(trials)
	for i, trial := range trials {
		places[i] = trial.item
	}
	s.trials = trials
}
