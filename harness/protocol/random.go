package protocol

import (
	"math"
	"slices"
	"strconv"

	"earmark/harness/internal/seed"
	"earmark/harness/setting"
)

func init() {
	Register("random-split", "Test a random share of each user's takes. It mixes sessions, so it is optimistic.",
		setting.New[randomSplit]())
}

type randomSplit struct {
	TestShare float64 `key:"test_share" default:"0.25" min:"0.001" max:"0.999" help:"The share of each user's takes that is tested."`
	Repeats   int     `key:"repeats" default:"1" min:"1" max:"2000" help:"How many times to draw."`
}

func (s *randomSplit) Traits() Traits { return Traits{MixesSessions: true} }

func (s *randomSplit) Splits(r *Roster, experimentSeed int) ([]Split, error) {
	if s.Repeats > r.mostSplits() {
		return nil, setting.Errorf("repeats", "is more than the limit for this data, %d", r.mostSplits())
	}
	splits := make([]Split, s.Repeats)
	for i := range splits {
		splits[i] = Split{Kind: "repeat", Label: strconv.Itoa(i + 1)}
		for user, all := range r.TakesOf {
			takes := slices.Clone(all)
			random := seed.For(experimentSeed, "random-split", splits[i].Label, r.Users[user])
			random.Shuffle(len(takes), func(a, b int) { takes[a], takes[b] = takes[b], takes[a] })
			tested := min(max(int(math.Round(s.TestShare*float64(len(takes)))), 1), len(takes)-1)
			test, train := takes[:tested], takes[tested:]
			slices.Sort(test)
			slices.Sort(train)
			splits[i].Members = append(splits[i].Members, Member{user, all, train, test, test})
		}
	}
	return splits, nil
}
