package metric

import (
	"math"
	"sort"
)

// heldOutGroups is how many groups the users are dealt into. A trial is judged at a
// threshold that was set without the groups of its two users.
const heldOutGroups = 8

// groupSet has one bit for each group.
type groupSet uint8

func groupOf(user int32) uint32 { return uint32(user) % heldOutGroups }

func groupsOf(p pair) groupSet { return 1<<groupOf(p.user) | 1<<groupOf(p.model) }

// groupCounts has a number for each group of a user and each group of a model.
type groupCounts [heldOutGroups][heldOutGroups]uint32

// without sums the numbers that involve none of some groups.
func (c *groupCounts) without(out groupSet) (sum int) {
	for a := range int32(heldOutGroups) {
		for b := range int32(heldOutGroups) {
			if groupsOf(pair{a, b})&out == 0 {
				sum += int(c[a][b])
			}
		}
	}
	return sum
}

// groupedTrials counts the sorted trials that did not fail by their groups, block by block.
type groupedTrials struct {
	trials           *ranking
	first, blockSize int
	before           []groupCounts // each block
	all              groupCounts
}

func groupTrials(s *sortedTrials) *groupedTrials {
	const leastBlock = 16
	g := &groupedTrials{trials: &s.ranking, first: s.index(lowest)}
	g.blockSize = leastBlock + int(math.Sqrt(float64(s.len())))/2 // few blocks, and each short
	g.before = make([]groupCounts, 0, s.len()/g.blockSize+1)
	for from := g.first; from < s.len(); from += g.blockSize {
		g.before = append(g.before, g.all)
		for _, place := range s.inOrder(from, min(from+g.blockSize, s.len())) {
			p := s.layout.pair(place)
			g.all[groupOf(p.user)][groupOf(p.model)]++
		}
	}
	return g
}

// has reports whether any trial is between two groups, which may be the same.
func (g *groupedTrials) has(a, b int32) bool { return g.all[a][b] > 0 || g.all[b][a] > 0 }

// others are the sorted trials that involve none of some groups.
type others struct {
	*groupedTrials
	out   groupSet
	count int
}

func (g *groupedTrials) without(out groupSet) others { return others{g, out, g.all.without(out)} }

// score returns the n-th lowest, from 0.
func (o others) score(n int) float64 {
	block := sort.Search(len(o.before), func(block int) bool { return o.before[block].without(o.out) > n }) - 1
	i, places := o.first+block*o.blockSize, o.trials.inOrder(0, o.trials.len())
	for seen := o.before[block].without(o.out); seen <= n; i++ {
		if groupsOf(o.trials.layout.pair(places[i]))&o.out == 0 {
			seen++
		}
	}
	return o.trials.score(i - 1)
}
