// Package audit says what a result's figures hide. It looks only at what the training takes, the background
// and the tests of each fold share, so it judges every protocol alike.
package audit

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/metric"
)

// Kind is what a finding is about. Its values are stored.
type Kind string

// The kinds of finding. All but the last make a result optimistic.
const (
	SharedRecording Kind = "shared_recording"
	SharedSession   Kind = "shared_session"
	SharedSitting   Kind = "shared_sitting" // the sessions differ, but earmark cut them from one
	SeenImpostors   Kind = "seen_impostors"
	OutsideModel    Kind = "outside_model" // of which nobody has said whom it learnt from
	SeenAttackers   Kind = "seen_attackers"
	NotRecorded     Kind = "not_recorded"
)

// Finding is one reason not to take a figure at its word.
type Finding struct {
	Kind   Kind    `stored:"kind"`
	Attack string  `stored:"attack"` // of SeenAttackers: the kind of attack
	Asked  float64 `stored:"asked"`  // of NotRecorded: the length that was set, in seconds
	Held   float64 `stored:"held"`   // and the mean length that the takes gave
}

var clauses = map[Kind]struct{ reason, advice string }{
	SharedRecording: {"cuts of one recording are in both training and test",
		"record each user in several sessions, and split by session"},
	SharedSession: {"takes of one session are in both training and test",
		"for a fair result, train and test on different sessions"},
	SharedSitting: {"training and test are parts of one sitting",
		"if the parts were recorded at different times, set dataset.sessions.recorded_apart: true"},
	SeenImpostors: {"without protocol.user_folds, the system learnt from the users who are its impostors",
		"with about 20 users or more, protocol.user_folds avoids this; with fewer, report it as it is"},
	OutsideModel: {"the other program may have learnt from the users who are its impostors",
		"if it did not, set unseen_impostors: true beside scores"},
	SeenAttackers: {"the system learnt from the people who attack it", "attackers who give no honest takes avoid this"},
}

// Reason is a clause that can go into a paper.
func (f Finding) Reason() string {
	if f.Kind == NotRecorded {
		return fmt.Sprintf("%.6g s was not recorded: the takes give %.3g s on average", f.Asked, f.Held)
	}
	return cmp.Or(clauses[f.Kind].reason, string(f.Kind))
}

// Advice is a clause that tells the user of earmark what to do.
func (f Finding) Advice() string { return clauses[f.Kind].advice }

// Findings are those of one sweep point, the gravest first.
type Findings []Finding

// Has reports whether there is a finding of any of those kinds.
func (all Findings) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(all, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// Optimism returns the first finding that makes one of a summary's metrics too good, or nil.
func (all Findings) Optimism(summary metric.Summary, name string) *Finding {
	for i, f := range all {
		var applies bool
		switch f.Kind {
		case NotRecorded:
		case SeenImpostors, OutsideModel:
			applies = summary.IsOneToOne(name)
		case SeenAttackers:
			applies = name == metric.AttackRate+f.Attack
		default:
			applies = true
		}
		if applies {
			return &all[i]
		}
	}
	return nil
}

// Unrecorded returns the findings of lengths that were not recorded.
func (all Findings) Unrecorded() Findings {
	return slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Kind != NotRecorded })
}

// Length compares a length that was asked for with the mean length that the takes gave, both in seconds.
func Length(asked, held float64) Findings {
	const nearlyAll = 0.95 // a sound that starts a little late still counts as recorded
	if held >= nearlyAll*asked {
		return nil
	}
	return Findings{{Kind: NotRecorded, Asked: asked, Held: held}}
}
