package metric

import (
	"math"
	"math/bits"
	"slices"

	"earmark/harness/score"
)

// layout numbers the cells of a set's tables. These places run down each column, and user by user,
// so that the claims to be one user have one range of them.
type layout struct {
	tables    []score.Table
	testUsers []int32    // of the tables' tests; neighbours with the same list share it
	columns   []column   // in order of place, and then one that only marks the end
	tops      [][]uint32 // the first place of each table's columns
	userTops  []uint32   // that of each user's columns; then the number of places

	first []int32 // the column in which each stretch of places begins
	shift uint    // a stretch is 1<<shift places long
}

type column struct {
	top          uint32
	firstTest    uint32 // in testUsers
	model        int32  // its user
	table, index int32
}

func newLayout(set *score.Set) *layout {
	l := &layout{tables: set.Tables, tops: make([][]uint32, len(set.Tables))}
	byUser, places, firstTest := make([][]column, len(set.Users)), 0, 0
	for t, table := range set.Tables {
		sameUser := func(user int32, test score.Test) bool { return int(user) == test.User }
		if !slices.EqualFunc(l.testUsers[firstTest:], table.Tests, sameUser) {
			firstTest = len(l.testUsers)
			for i := range table.Tests {
				l.testUsers = append(l.testUsers, int32(table.Tests[i].User))
			}
		}
		l.tops[t] = make([]uint32, len(table.Models))
		for m, model := range table.Models {
			c := column{firstTest: uint32(firstTest), model: int32(model.User), table: int32(t), index: int32(m)}
			byUser[model.User] = append(byUser[model.User], c)
		}
	}
	for _, columns := range byUser {
		l.userTops = append(l.userTops, uint32(places))
		for _, c := range columns {
			c.top, l.tops[c.table][c.index] = uint32(places), uint32(places)
			l.columns = append(l.columns, c)
			places += len(set.Tables[c.table].Tests)
		}
	}
	if uint64(places) > math.MaxUint32 {
		panic("metric: a set has 2^32 scores or more") // runs and score files have lower limits
	}
	l.userTops, l.columns = append(l.userTops, uint32(places)), append(l.columns, column{top: uint32(places)})
	l.findStretches(places)
	return l
}

// findStretches makes them shorter than the average column.
func (l *layout) findStretches(places int) {
	l.shift = uint(bits.Len(uint(places / (4 * len(l.columns)))))
	for c, next := range l.columns[1:] {
		for len(l.first)<<l.shift < int(next.top) {
			l.first = append(l.first, int32(c))
		}
	}
}

// column finds that of a place.
func (l *layout) column(place uint32) *column {
	c := l.first[place>>(l.shift&31)]
	c += int32((uint64(l.columns[c+1].top-1) - uint64(place)) >> 63) // a first step, without a branch
	for place >= l.columns[c+1].top {
		c++
	}
	return &l.columns[c]
}

func (l *layout) cell(c *column, place uint32) *float64 {
	table := &l.tables[c.table]
	return &table.Scores[int(place-c.top)*len(table.Models)+int(c.index)]
}

func (l *layout) score(place uint32) float64 { return *l.cell(l.column(place), place) }

// scores fills a slice with the scores at the first of some places, at most a block of them. A loop with
// a single load from a large array has many such loads under way at once, which makes it several times faster.
func (l *layout) scores(places []uint32, into []float64) {
	var cells [blockSize]*float64
	for i, place := range places[:len(into)] {
		cells[i] = l.cell(l.column(place), place)
	}
	for i := range into {
		into[i] = *cells[i]
	}
}
