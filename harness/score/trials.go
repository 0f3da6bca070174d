package score

import (
	"iter"
	"math"
	"slices"
)

// Trial is one claim: User gave the test, and Model is the user whom they claimed to be.
// Both index Set.Users, and mean nothing in a set without users.
type Trial struct {
	Score       float64
	User, Model int32
}

// Trials are one-to-one claims, true and false.
type Trials struct {
	Genuine, Impostor []Trial
}

// Cell is a trial and its place in a set.
type Cell struct {
	Trial
	Table        *Table
	Take, Column int // Take is the first of the test's
	Kind         Kind
}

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

// Cells yields each distinct pair of a take and a model that was scored, where it first appears.
func (s *Set) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		history := map[int]takeSet{}
		for t := range s.Tables {
			table := &s.Tables[t]
			met := takesMet(history, table.Models, len(s.Takes))
			for i, test := range table.Tests {
				user := test.User
				for m, value := range table.Row(i) {
					model := table.Models[m].User
					if math.IsNaN(value) || test.Kind(model) == NoTrial || !met[m].add(test.Takes[0]) {
						continue
					}
					if !yield(Cell{Trial{value, int32(user), int32(model)}, table, test.Takes[0], m, test.Kind(model)}) {
						return
					}
				}
			}
		}
	}
}

// Trials returns the set's distinct trials. The caller must not change them.
func (s *Set) Trials() Trials {
	if len(s.Tables) == 0 {
		return s.Listed
	}
	tests, cells := 0, 0
	for _, table := range s.Tables {
		tests += len(table.Tests)
		cells += len(table.Scores)
	}
	genuine := slices.Grow(slices.Clone(s.Listed.Genuine), tests)
	impostor := append(make([]Trial, 0, len(s.Listed.Impostor)+cells), s.Listed.Impostor...)
	for cell := range s.Cells() {
		switch cell.Kind {
		case Genuine:
			genuine = append(genuine, cell.Trial)
		case Impostor:
			impostor = append(impostor, cell.Trial)
		}
	}
	return Trials{genuine, impostor}
}

// takeSet has one bit for each take.
type takeSet []uint64

// add reports whether the take is new.
func (s takeSet) add(take int) bool {
	word, bit := &s[uint(take)/64], uint64(1)<<(uint(take)%64)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}

// takesMet returns, for each model, the takes that it has met so far.
func takesMet(history map[int]takeSet, models []Model, takes int) []takeSet {
	met := make([]takeSet, len(models))
	for m, model := range models {
		if history[model.ID] == nil {
			history[model.ID] = make(takeSet, takes/64+1)
		}
		met[m] = history[model.ID]
	}
	return met
}
