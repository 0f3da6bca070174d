package leak_test

import (
	"testing"

	"earmark/harness/dataset"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

func TestTakesOfOneProbeWithNoiseOfTheirOwnAreNoCopies(t *testing.T) {
	for snr := 20.0; snr <= 75; snr += 5 { // beyond that, rounding to 16 bits makes them equal
		for _, takes := range []int{1, 2, 4} {
			if twins := collect(takes, probed(0, 0.03*synth.Gain(-snr))).twins(); twins != nil {
				t.Errorf("%d takes a session at %v dB: %v", takes, snr, twins)
			}
		}
	}
}

// The background shapes every model, so its copy leaks even into a test that meets only its own user's.
func TestACopyOfABackgroundTakeLeaksIntoEveryTest(t *testing.T) {
	roster := protocol.NewRoster([]dataset.Take{{User: "a", Take: "1"}, {User: "a", Take: "2"}, {User: "b"}})
	twins := []leak.Twins{{Takes: []int{1, 2}, Whole: true}}
	fold := protocol.Fold{
		Enrolments: []protocol.Enrolment{{User: 0, Takes: []int{0}}},
		Tests:      []score.Test{{Takes: []int{1}, User: 0, Claims: score.Own}},
	}
	if err := new(leak.Screen).Check(roster, twins, []protocol.Fold{fold}); err != nil {
		t.Errorf("without a background: %v", err)
	}
	fold.Background = []protocol.Member{{User: 1, All: []int{2}}}
	if new(leak.Screen).Check(roster, twins, []protocol.Fold{fold}) == nil {
		t.Error("the copy in the background is no leak")
	}
}
