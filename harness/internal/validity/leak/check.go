package leak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// leak is a test that holds the same recording as a take that helped to train what it is scored against.
type leak struct {
	test, source int    // takes
	how          string // such as "overlaps"
	role         string // of the source, such as "a training take"
}

// leaksIn lists every take of the fold's tests that leaks, each once.
func leaksIn(r *protocol.Roster, twins []Twins, fold protocol.Fold) (leaks []leak) {
	if len(twins) == 0 {
		return nil
	}
	tests, roles := map[int]score.Test{}, rolesIn(fold)
	for _, test := range fold.Tests {
		if test.Attack == "" { // an attack may well be a copy: that is what a replay is
			tests[test.Takes[0]] = test
		}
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
			if !tested {
				continue
			}
			for group.Cuts && len(sources) > 0 && endsBefore(&r.Takes[sources[0]], &r.Takes[take]) {
				sources = sources[1:] // no later cut reaches it either
			}
			for _, source := range sources {
				if group.Cuts && endsBefore(&r.Takes[take], &r.Takes[source]) {
					break
				}
				if group.Cuts && !cutsOverlap(&r.Takes[take], &r.Takes[source]) {
					continue
				}
				if roles[source] == background || test.Meets(r.UserOf[source]) {
					leaks = append(leaks, leak{take, source, group.how(), roles[source]})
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

// Screen keeps the leaks out of one protocol's folds.
type Screen struct {
	Drops   bool                   // leaking tests are left out, and not refused
	dropped map[string]map[int]int // by a fold's name and a test's take, the take that it repeats
}

// Check returns an error that names both takes of the first leaks, or else notes the tests to leave out.
func (s *Screen) Check(r *protocol.Roster, twins []Twins, folds []protocol.Fold) error {
	const mostListed = 10
	var lines []string
	reported := map[[2]int]bool{}
	for _, fold := range folds {
		leaks := leaksIn(r, twins, fold)
		if s.Drops {
			if err := s.drop(r, fold, leaks); err != nil {
				return err
			}
			continue
		}
		for _, l := range leaks {
			if pair := [2]int{min(l.test, l.source), max(l.test, l.source)}; !reported[pair] {
				reported[pair] = true
				lines = append(lines, fmt.Sprintf("  the test %s %s %s, %s in the fold %q",
					r.Takes[l.test].Place(), l.how, r.Takes[l.source].Place(), l.role, fold.Name))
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

func (s *Screen) drop(r *protocol.Roster, fold protocol.Fold, leaks []leak) error {
	if s.dropped == nil {
		s.dropped = map[string]map[int]int{}
	}
	if s.dropped[fold.Name] == nil {
		s.dropped[fold.Name] = map[int]int{}
	}
	for _, l := range leaks {
		s.dropped[fold.Name][l.test] = l.source
	}
	left := s.Without(fold)
	left.Tests = slice.Filter(left.Tests, func(t score.Test) bool { return t.Attack == "" })
	if !left.HasGenuine() {
		return fmt.Errorf("every genuine test of the fold %q shares samples with a take that is learnt from, so "+
			"protocol.leaks: drop leaves nothing to measure; the tests have to be recordings of their own", fold.Name)
	}
	if err := left.CheckAttempts(r); err != nil {
		return fmt.Errorf("once the leaks are dropped, protocol.%w", err)
	}
	return nil
}

// Without returns a fold without the tests that were dropped.
func (s *Screen) Without(fold protocol.Fold) protocol.Fold {
	if dropped := s.dropped[fold.Name]; len(dropped) > 0 {
		fold.Tests = slice.Filter(fold.Tests, func(t score.Test) bool {
			_, leaks := dropped[t.Takes[0]]
			return !leaks
		})
	}
	return fold
}

// Dropped names the takes that some fold does not test, each with the take that it repeats.
func (s *Screen) Dropped(r *protocol.Roster) (names []string) {
	anywhere := map[int]int{}
	for _, fold := range slices.Sorted(maps.Keys(s.dropped)) {
		maps.Copy(anywhere, s.dropped[fold])
	}
	for _, take := range slices.Sorted(maps.Keys(anywhere)) {
		names = append(names, r.Takes[take].Place()+" (repeats "+r.Takes[anywhere[take]].Place()+")")
	}
	return names
}
