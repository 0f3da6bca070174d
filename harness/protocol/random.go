package protocol

import (
	"math"
	"slices"
	"strconv"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/setting"
)

func init() {
	Register("random-split", "Test a random share of each user's takes. It mixes sessions, so it is optimistic.",
		setting.New[randomSplit]())
}

type randomSplit struct {
	TestShare float64 `key:"test_share" default:"0.25" min:"0.001" max:"0.999" help:"The share of each user's takes that is tested."`
}

func (s *randomSplit) Traits() Traits { return Traits{Random: true} }

func (*randomSplit) Describe() []string {
	return []string{"A random {test_share:%} of each user's takes was tested, and the rest trained the models"}
}

func (s *randomSplit) Splits(r *Roster, seedValue, repeat int) ([]Split, error) {
	split := Split{Kind: "repeat", Label: strconv.Itoa(repeat)}
	for user, all := range r.TakesOf {
		takes := shuffled(all, parallel.Random(seedValue, "random-split", split.Label, r.Users[user]))
		tested := max(int(math.Round(s.TestShare*float64(len(takes)))), 1)
		tested = min(tested, max(len(takes)-1, 0))
		test, train := takes[:tested], takes[tested:]
		slices.Sort(test)
		slices.Sort(train)
		split.Members = append(split.Members, Member{user, all, train, test, test})
	}
	return []Split{split}, nil
}
