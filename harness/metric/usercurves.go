package metric

import (
	"slices"
)

// eachUserCurve gives the curve of the claims to be each user who has both kinds of trial. A curve
// lasts only during the call, and gives rates but no intervals.
func (c *curve) eachUserCurve(visit func(user int, own *curve)) {
	users := len(c.genuine.byUser)
	genuine, impostor := newClaimSorter(&c.genuine), newClaimSorter(&c.impostor)
	for user := range users {
		own := curve{genuine: genuine.of(user), impostor: impostor.of(user)}
		if own.genuine.total > 0 && own.impostor.total > 0 {
			visit(user, &own)
		}
	}
}

// claimSorter deals sorted trials out to the claimed users. To spare memory, it copies those of only
// some users at a time.
type claimSorter struct {
	trials   *ranking
	starts   []int // of each user's trials, were all dealt out; then their number
	from, to int   // the users in batch
	batch    []uint32
}

func newClaimSorter(trials *sortedTrials) *claimSorter {
	const batches, leastBatch = 8, 1 << 20
	s := &claimSorter{trials: &trials.ranking, starts: make([]int, len(trials.claims)+1)}
	for user, claims := range trials.claims {
		s.starts[user+1] = s.starts[user] + claims
	}
	room := max(trials.len()/batches, leastBatch) + slices.Max(trials.claims)
	s.batch = make([]uint32, min(room, trials.len()))
	return s
}

// of must be asked for the users in order.
func (s *claimSorter) of(user int) sortedTrials {
	if user >= s.to {
		s.deal(user)
	}
	offset := s.starts[s.from]
	own := sortedTrials{ranking: ranking{layout: s.trials.layout}}
	own.places = s.batch[s.starts[user]-offset : s.starts[user+1]-offset]
	own.total = float64(own.len())
	return own
}

// deal fills the batch with the trials of as many users as fit.
func (s *claimSorter) deal(from int) {
	offset := s.starts[from]
	beyond, _ := slices.BinarySearch(s.starts, offset+len(s.batch)+1)
	s.from, s.to = from, beyond-1
	next := slices.Clone(s.starts[from:s.to])
	tables := s.trials.layout
	low, width := tables.userTops[s.from], tables.userTops[s.to]-tables.userTops[s.from]
	var columns [blockSize]int32
	var wanted [blockSize]uint32
	for block := range slices.Chunk(s.trials.places, blockSize) {
		n := uint(0)
		for _, place := range block { // the compiler needs no branch for this
			wanted[n%blockSize] = place
			if place-low < width {
				n++
			}
		}
		tables.findColumns(wanted[:n], columns[:])
		for i, place := range wanted[:n] {
			free := &next[int(tables.columns[columns[i]].model)-from]
			s.batch[*free-offset] = place
			*free++
		}
	}
}
