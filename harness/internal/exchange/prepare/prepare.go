// Package prepare gives an experiment's features, folds and trials to another program,
// and takes that program's scores back.
package prepare

import (
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"earmark/harness/protocol"
)

// Subject is what scores are about: some takes, and the sound that they give.
type Subject struct {
	*protocol.Roster
	Sound xxh3.Uint128 // the digest of the takes' content, and of the settings that change it
}

// FoldID is a number of 11 digits. It follows from which takes have which role in the fold, and from the sound.
// Scores that were made for other folds or other sound therefore cannot pass for this fold's.
func (s Subject) FoldID(fold protocol.Fold) string {
	const least = 10_000_000_000 // a spreadsheet would round a longer number
	hash := xxh3.New()
	eachRole(fold, func(take int, role string) {
		t := s.Takes[take]
		fmt.Fprintf(hash, "%d %s %q %q %q\n", take, role, t.User, t.Session, t.Take)
	})
	fmt.Fprint(hash, s.Sound)
	return strconv.FormatUint(least+hash.Sum64()%(9*least), 10)
}

// The roles of a take in a fold.
const (
	train      = "train"
	background = "background"
	test       = "test"
)

func eachRole(fold protocol.Fold, visit func(take int, role string)) {
	for _, enrolment := range fold.Enrolments {
		for _, take := range enrolment.Takes {
			visit(take, train)
		}
	}
	for _, member := range fold.Background {
		for _, take := range member.All {
			visit(take, background)
		}
	}
	for _, t := range fold.Tests {
		visit(t.Takes[0], test)
	}
}

var trialColumns = []string{"fold", "id", "claimed", "score"}
