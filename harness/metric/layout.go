package metric

import (
	"math"
	"math/bits"
	"slices"

	"earmark/harness/score"
)

// layout numbers the cells of a set's tables. These places run down each column, and user by user,
// so that the claims to be one user have one range of them. A column begins a new stretch of places and
// mostly needs only one, so a shift finds it.
type layout struct {
	tables    []score.Table
	testUsers []int32    // of the tables' tests; neighbours with the same list share it
	tops      [][]uint32 // the first place of each table's columns
	userTops  []uint32   // that of each user's columns; then the end

	shift  uint    // a stretch is 1<<shift places long
	owners []owner // of each stretch
	cells  []cell  // at which each stretch begins
}

// owner says whose trials a stretch holds.
type owner struct {
	tests uint32 // added to a place, it gives the index in testUsers
	model int32
}

type cell struct{ table, index uint32 }

func newLayout(set *score.Set, shift uint) *layout {
	l := &layout{tables: set.Tables, tops: make([][]uint32, len(set.Tables)), shift: shift}
	byUser, firstTests, firstTest := make([][]cell, len(set.Users)), make([]int, len(set.Tables)), 0
	for t, table := range set.Tables {
		sameUser := func(user int32, test score.Test) bool { return int(user) == test.User }
		if !slices.EqualFunc(l.testUsers[firstTest:], table.Tests, sameUser) {
			firstTest = len(l.testUsers)
			for i := range table.Tests {
				l.testUsers = append(l.testUsers, int32(table.Tests[i].User))
			}
		}
		firstTests[t], l.tops[t] = firstTest, make([]uint32, len(table.Models))
		for m, model := range table.Models {
			byUser[model.User] = append(byUser[model.User], cell{uint32(t), uint32(m)})
		}
	}
	next := func() uint32 { return uint32(len(l.cells)) << l.shift }
	for user, columns := range byUser {
		l.userTops = append(l.userTops, next())
		for _, top := range columns {
			table := &set.Tables[top.table]
			l.tops[top.table][top.index] = next()
			for test := 0; test < len(table.Tests); test += 1 << l.shift {
				l.owners = append(l.owners, owner{uint32(firstTests[top.table]+test) - next(), int32(user)})
				l.cells = append(l.cells, cell{top.table, top.index + uint32(test*len(table.Models))})
			}
		}
	}
	l.userTops = append(l.userTops, next())
	return l
}

// longestStretch returns the largest shift that a column can fill, and at which all places fit into 32 bits.
func longestStretch(tables []score.Table) uint {
	longest := 1
	for _, table := range tables {
		longest = max(longest, len(table.Tests))
	}
	for shift := bits.Len(uint(longest - 1)); shift >= 0; shift-- {
		var stretches uint64
		for _, table := range tables {
			stretches += uint64(len(table.Models)) * uint64((len(table.Tests)+1<<shift-1)>>shift)
		}
		if stretches<<shift <= math.MaxUint32 {
			return uint(shift)
		}
	}
	panic("metric: a set has 2^32 scores or more") // runs and score files have lower limits
}

// pair is who gave a trial's test, and whose model it met.
type pair struct{ user, model int32 }

func alone(user int) pair { return pair{int32(user), int32(user)} }

func (l *layout) pair(place uint32) pair {
	o := l.owners[place>>(l.shift&31)]
	return pair{l.testUsers[o.tests+place], o.model}
}

func (l *layout) cell(place uint32) *float64 {
	top, down := l.cells[place>>(l.shift&31)], place&(1<<(l.shift&31)-1)
	table := &l.tables[top.table]
	return &table.Scores[int(top.index)+int(down)*len(table.Models)]
}

func (l *layout) score(place uint32) float64 { return *l.cell(place) }

// scores fills a slice with the scores at the first of some places, at most a block of them. A loop with
// a single load from a large array has many such loads under way at once, which makes it several times faster.
func (l *layout) scores(places []uint32, into []float64) {
	var cells [blockSize]*float64
	for i, place := range places[:len(into)] {
		cells[i] = l.cell(place)
	}
	for i := range into {
		into[i] = *cells[i]
	}
}
