package leak

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// Twins are takes that hold the same recording, or a part of it.
type Twins struct {
	Takes   []int
	Whole   bool // all samples are the same, not only a stretch
	Altered bool // one was rescaled, resampled, dithered or compressed
	Cuts    bool // of one file, in the order of their starts; each overlaps some of the others, not all
}

const (
	fewestAnchors = 3 // two takes overlap if they share this many anchors, at the same distances
	mostSharers   = 4 // a stretch that more takes hold, of several users, is a stimulus such as a beep
	mostPaired    = 8 // of the takes that share an anchor, each is paired with this many before it
)

// Find lists the copies, the takes that share a stretch, the cuts of one file that overlap, and the
// altered copies. Its work grows with the number of takes, not of pairs.
func Find(takes []dataset.Take, prints []Print) []Twins {
	exact := beyondChance(takes, prints, copies(prints))
	partial := sharedStretches(takes, prints)
	return slices.Concat(exact, partial, chains(takes), families(alteredCopies(takes, prints, partial), exact))
}

// families joins pairs of altered copies into groups, since a copy of a copy is one too.
func families(altered [][2]int, exact []Twins) (twins []Twins) {
	links := simple.NewUndirectedGraph()
	link := func(a, b int) { links.SetEdge(simple.Edge{F: simple.Node(a), T: simple.Node(b)}) }
	for _, pair := range altered {
		link(pair[0], pair[1])
	}
	for _, group := range exact {
		if slices.ContainsFunc(group.Takes, func(take int) bool { return links.Node(int64(take)) != nil }) {
			for _, take := range group.Takes[1:] {
				link(group.Takes[0], take)
			}
		}
	}
	for _, family := range topo.ConnectedComponents(links) {
		members := slice.Map(family, func(node graph.Node) int { return int(node.ID()) })
		slices.Sort(members)
		twins = append(twins, Twins{Takes: members, Altered: true})
	}
	slices.SortFunc(twins, func(a, b Twins) int { return a.Takes[0] - b.Takes[0] })
	return twins
}

func copies(prints []Print) (twins []Twins) {
	wholes := holdings(prints, func(p Print) []Mark { return []Mark{{Code: p.Whole}} })
	for _, holders := range sharers(wholes) {
		if holders[0].Code != 0 {
			twins = append(twins, Twins{Takes: slice.Map(holders, func(h holding) int { return h.take }), Whole: true})
		}
	}
	return twins
}

func sharedStretches(takes []dataset.Take, prints []Print) (twins []Twins) {
	shared, found := map[alignment]int{}, map[[2]int]bool{}
	for _, holders := range sharers(holdings(prints, func(p Print) []Mark { return p.Anchors })) {
		if len(holders) > mostSharers && takes[holders[0].take].User != takes[holders[len(holders)-1].take].User {
			continue
		}
		for i, holder := range holders {
			for _, other := range holders[max(i-mostPaired, 0):i] {
				if cutsOverlap(&takes[other.take], &takes[holder.take]) {
					continue
				}
				at := align(other, holder)
				shared[at]++
				pair := [2]int{at.a, at.b}
				if shared[at] >= fewestAnchors && !found[pair] && prints[at.a].Whole != prints[at.b].Whole {
					found[pair] = true
					twins = append(twins, Twins{Takes: pair[:]})
				}
			}
		}
	}
	return twins
}

// holding is one mark of one take.
type holding struct {
	Mark
	take int
}

func holdings(prints []Print, marks func(Print) []Mark) []holding {
	count := 0
	for _, p := range prints {
		count += len(marks(p))
	}
	all := make([]holding, 0, count)
	for take, p := range prints {
		for _, mark := range marks(p) {
			all = append(all, holding{mark, take})
		}
	}
	return all
}

func sortByCode(all []holding) {
	slices.SortFunc(all, func(a, b holding) int {
		if a.Code != b.Code {
			return cmp.Compare(a.Code, b.Code)
		}
		return cmp.Or(a.take-b.take, cmp.Compare(a.At, b.At))
	})
}

// sharers returns, for each code that several takes hold, one holding of each of those takes, in order.
func sharers(all []holding) (groups [][]holding) {
	sortByCode(all)
	all = slices.CompactFunc(all, func(a, b holding) bool { return a.Code == b.Code && a.take == b.take })
	for first, end := 0, 1; first < len(all); first, end = end, end+1 {
		for end < len(all) && all[end].Code == all[first].Code {
			end++
		}
		if end-first > 1 {
			groups = append(groups, all[first:end])
		}
	}
	return groups
}

// alignment says that sample i of take a is sample i+lag of the later take b.
type alignment struct{ a, b, lag int }

func align(x, y holding) alignment {
	if x.take > y.take {
		x, y = y, x
	}
	return alignment{x.take, y.take, int(y.At - x.At)}
}
