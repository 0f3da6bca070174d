package audit_test

import (
	"testing"

	"earmark/harness/dataset"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

func TestAReplayOfTheTargetsOwnTakeHasNoSeenAttacker(t *testing.T) {
	system, err := setting.Read[pipeline.System]("classifier: {type: lda}", setting.Source{})
	if err != nil {
		t.Fatal(err)
	}
	roster := protocol.NewRoster([]dataset.Take{{User: "a"}, {User: "a"}, {User: "b"}, {User: "b"}})
	for take, seen := range map[int]bool{1: false, 3: true} {
		fold := protocol.Fold{
			Enrolments: []protocol.Enrolment{{User: 0, Takes: []int{0}}, {User: 1, Takes: []int{2}}},
			Tests:      []score.Test{{Takes: []int{take}, User: 0, Claims: score.Own, Attack: "replay"}},
		}
		if got := audit.People(roster, []protocol.Fold{fold}, system.Parts()); got.Has(audit.SeenAttackers) != seen {
			t.Errorf("an attack on a with a take of %s: %v", roster.Takes[take].User, got)
		}
	}
}
