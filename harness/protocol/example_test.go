package protocol_test

import (
	"fmt"

	"earmark/harness/dataset"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// firstTake enrols each user with their first take, and tests all the others.
type firstTake struct{}

func (*firstTake) Traits() protocol.Traits { return protocol.Traits{} }

func (*firstTake) Splits(r *protocol.Roster, _, _ int) ([]protocol.Split, error) {
	split := protocol.Split{Kind: "take", Label: "1"}
	for user, takes := range r.TakesOf {
		member := protocol.Member{User: user, All: takes, Train: takes[:1], Test: takes[1:], Impostor: takes[1:]}
		split.Members = append(split.Members, member)
	}
	return []protocol.Split{split}, nil
}

func init() { protocol.Register("first-take", "Train on each user's first take.", &firstTake{}) }

func ExampleRegister() {
	settings, _ := setting.Read[protocol.Settings]("type: first-take", setting.Source{})
	roster := protocol.NewRoster([]dataset.Take{{User: "a"}, {User: "a"}, {User: "a"}, {User: "b"}, {User: "b"}})
	folds, _, _ := settings.Folds(roster, 1)
	fmt.Println(folds[0].Name, folds[0].Enrolments, len(folds[0].Tests), "tests")
	// Output: take 1 [{0 [0]} {1 [3]}] 3 tests
}
