package leak

import (
	"cmp"
	"slices"

	"earmark/harness/dataset"
)

// Twins are takes that have samples in common.
type Twins struct {
	Takes []int
	Whole bool // all samples are the same, not only a stretch
}

const (
	fewestAnchors = 3 // two takes overlap if they share this many anchors
	mostSharers   = 4 // a stretch that more takes hold, of several users, is a stimulus such as a beep
	neighbours    = 8 // of the takes that share an anchor, each is paired with this many before it
)

// Find lists the copies, the takes that share a stretch, and the cuts of one file that overlap.
func Find(takes []dataset.Take, prints []Print) []Twins {
	var twins []Twins
	for _, holders := range sharers(prints, func(p Print) []uint64 { return []uint64{p.Whole} }) {
		if prints[holders[0]].Whole != 0 {
			twins = append(twins, Twins{holders, true})
		}
	}
	shared := map[[2]int]int{}
	for _, holders := range sharers(prints, func(p Print) []uint64 { return p.Anchors }) {
		if len(holders) > mostSharers && takes[holders[0]].User != takes[holders[len(holders)-1]].User {
			continue
		}
		for i, take := range holders {
			for _, other := range holders[max(i-neighbours, 0):i] {
				pair := [2]int{other, take}
				shared[pair]++
				if shared[pair] == fewestAnchors && prints[other].Whole != prints[take].Whole {
					twins = append(twins, Twins{Takes: pair[:]})
				}
			}
		}
	}
	return append(twins, overlaps(takes)...)
}

// sharers returns, for each hash that several takes hold, those takes in order.
func sharers(prints []Print, hashes func(Print) []uint64) [][]int {
	type holding struct {
		hash uint64
		take int
	}
	var all []holding
	for take, p := range prints {
		for _, hash := range hashes(p) {
			all = append(all, holding{hash, take})
		}
	}
	slices.SortFunc(all, func(a, b holding) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.take-b.take) })
	all = slices.Compact(all)
	var groups [][]int
	for i := 1; i < len(all); i++ {
		if all[i].hash != all[i-1].hash {
			continue
		}
		if i == 1 || all[i-2].hash != all[i].hash {
			groups = append(groups, []int{all[i-1].take})
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], all[i].take)
	}
	return groups
}

func overlaps(takes []dataset.Take) []Twins {
	order := make([]int, len(takes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(takes[a].Path, takes[b].Path), cmp.Compare(takes[a].Start, takes[b].Start))
	})
	var twins []Twins
	for i, first := range order {
		a := takes[first]
		for _, second := range order[i+1:] {
			b := takes[second]
			if a.Path != b.Path || a.End != 0 && a.End <= b.Start {
				break
			}
			if a.Start != b.Start || a.End != b.End { // equal cuts have equal prints
				twins = append(twins, Twins{Takes: []int{first, second}})
			}
		}
	}
	return twins
}
