package leak

import (
	"fmt"
	"strings"

	"earmark/harness/protocol"
	"earmark/harness/score"
)

// Leak is a test that holds the same recording as a take that helped to train what it is scored against.
type Leak struct {
	Test, Source int    // takes
	How          string // such as "overlaps"
	Role         string // of the source, such as "a training take"
}

// Describe names both takes.
func (l Leak) Describe(r *protocol.Roster) string {
	return fmt.Sprintf("%s %s %s, %s", r.Takes[l.Test].Place(), l.How, r.Takes[l.Source].Place(), l.Role)
}

// Leaks lists every take of the fold's tests that leaks, each once.
func Leaks(r *protocol.Roster, twins []Twins, fold protocol.Fold) (leaks []Leak) {
	if len(twins) == 0 {
		return nil
	}
	tests, roles := map[int]score.Test{}, rolesIn(fold)
	for _, test := range fold.Tests {
		tests[test.Takes[0]] = test
	}
	for _, group := range twins {
		var sources []int
		for _, take := range group.Takes {
			if roles[take] != "" {
				sources = append(sources, take)
			}
		}
		for _, take := range group.Takes {
			test, tested := tests[take]
			for i := 0; tested && i < len(sources); i++ {
				source := sources[i]
				if roles[source] == background || test.Meets(r.UserOf[source]) {
					leaks = append(leaks, Leak{take, source, group.how(), roles[source]})
					delete(tests, take)
					break
				}
			}
		}
	}
	return leaks
}

const (
	training   = "a training take"
	background = "a background take"
)

func rolesIn(fold protocol.Fold) map[int]string {
	roles := map[int]string{}
	for _, enrolment := range fold.Enrolments {
		for _, take := range enrolment.Takes {
			roles[take] = training
		}
	}
	for _, member := range fold.Background {
		for _, take := range member.All {
			roles[take] = background
		}
	}
	return roles
}

func (t Twins) how() string {
	switch {
	case t.Whole:
		return "has the same samples as"
	case t.Altered:
		return "is an altered copy of"
	}
	return "overlaps"
}

// Check returns an error that names both takes of the first leaks in the folds.
func Check(r *protocol.Roster, twins []Twins, folds []protocol.Fold) error {
	const mostListed = 10
	var lines []string
	reported := map[[2]int]bool{}
	for _, fold := range folds {
		for _, leak := range Leaks(r, twins, fold) {
			pair := [2]int{min(leak.Test, leak.Source), max(leak.Test, leak.Source)}
			if !reported[pair] {
				reported[pair] = true
				lines = append(lines, fmt.Sprintf("  the test %s in the fold %q", leak.Describe(r), fold.Name))
			}
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if len(lines) > mostListed {
		lines = append(lines[:mostListed], fmt.Sprintf("  and %d more", len(lines)-mostListed))
	}
	const remedy = "set protocol.leaks: drop to leave these tests out, or remove one take of each pair"
	return fmt.Errorf("a leak would flatter the results:\n%s\n%s", strings.Join(lines, "\n"), remedy)
}
