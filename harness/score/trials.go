package score

import (
	"iter"
	"math"
)

// Trial is one claim: User gave the test, and Model is the user whom they claimed to be. Both index Set.Users.
type Trial struct {
	Score       float64
	User, Model int32
}

// Cell is a trial and its place in a set.
type Cell struct {
	Trial
	Kind   Kind
	Repeat bool // the test has already met another model of this user, as in an earlier draw
	Table  *Table
	Test   *Test
	Column int
}

// Counts reports whether the trial enters the error rates. A failed trial counts against a genuine
// user, but is no evidence that impostors or attacks are refused.
func (c *Cell) Counts() bool { return c.Kind == Genuine || c.Score >= -math.MaxFloat64 }

// Where returns the set with only some of its tables. It shares their memory.
func (s *Set) Where(keep func(*Table) bool) *Set {
	subset := &Set{Users: s.Users, Takes: s.Takes, WinnerOnly: s.WinnerOnly}
	for i := range s.Tables {
		if keep(&s.Tables[i]) {
			subset.Tables = append(subset.Tables, s.Tables[i])
		}
	}
	return subset
}

// WhereTests returns the set with only some of its tests.
func (s *Set) WhereTests(keep func(*Test) bool) *Set {
	subset := s.Where(func(*Table) bool { return true })
	for t := range subset.Tables {
		from, to := &s.Tables[t], &subset.Tables[t]
		to.Tests, to.Scores = nil, nil
		for i := range from.Tests {
			if keep(&from.Tests[i]) {
				to.Tests = append(to.Tests, from.Tests[i])
				to.Scores = append(to.Scores, from.Row(i)...)
			}
		}
	}
	return subset
}

// Cells yields the trials that were scored. Where tables share a model, a test meets it only in the first.
func (s *Set) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		metByModel := s.takeSets(func(m Model) int { return m.ID })
		metByUser := s.takeSets(func(m Model) int { return m.User })
		for t := range s.Tables {
			table, models, users := &s.Tables[t], metByModel[t], metByUser[t]
			for i := range table.Tests {
				const anotherUser = -1
				test := &table.Tests[i]
				take, user := test.Takes[0], test.User
				ownKind, othersKind := test.Kind(user), test.Kind(anotherUser)
				for m, value := range table.Row(i) {
					model, kind := table.Models[m].User, othersKind
					if model == user {
						kind = ownKind
					}
					if kind == NoTrial || math.IsNaN(value) || !models[m].add(take) {
						continue
					}
					repeat := !users[m].add(take)
					if !yield(Cell{Trial{value, int32(user), int32(model)}, kind, repeat, table, test, m}) {
						return
					}
				}
			}
		}
	}
}

// takeSets returns an empty set for each column of each table. Columns with equal keys share one.
func (s *Set) takeSets(key func(Model) int) [][]takeSet {
	uses, byKey := map[int]int{}, map[int]takeSet{}
	for _, table := range s.Tables {
		for _, model := range table.Models {
			uses[key(model)]++
			if uses[key(model)] == 2 {
				byKey[key(model)] = make(takeSet, len(s.Takes)/64+1)
			}
		}
	}
	sets := make([][]takeSet, len(s.Tables))
	for t, table := range s.Tables {
		for _, model := range table.Models {
			sets[t] = append(sets[t], byKey[key(model)])
		}
	}
	return sets
}

// takeSet has one bit for each take. It is nil for a column that shares with no other.
type takeSet []uint64

// add reports whether the take is new.
func (s takeSet) add(take int) bool {
	if s == nil {
		return true
	}
	word, bit := &s[uint(take)/64], uint64(1)<<(uint(take)%64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}
