package study

import (
	"cmp"
	"slices"

	"earmark/harness/metric"

	"gonum.org/v1/gonum/floats"
)

// Confusion says, for each of some users, what percentage of their tests each of those users won.
type Confusion struct {
	Users    []int // indices into the scores' users, ascending
	Involved int   // how many were tested or won a test
	Percent  [][]float64
}

// NewConfusion keeps at most so many users: those who were most often on either side of an error.
func NewConfusion(a *metric.Analysis, most int) Confusion {
	counts := a.Confusion()
	wins := make([]float64, len(counts))
	for _, row := range counts {
		floats.Add(wins, row)
	}
	var users []int
	errors := make([]float64, len(counts))
	for user, row := range counts {
		if tests := floats.Sum(row); tests+wins[user] > 0 {
			users = append(users, user)
			errors[user] = wins[user] + (tests - 2*row[user])
		}
	}
	slices.SortStableFunc(users, func(a, b int) int { return cmp.Compare(errors[b], errors[a]) })
	c := Confusion{Users: users[:min(len(users), most)], Involved: len(users)}
	slices.Sort(c.Users)
	for _, user := range c.Users {
		tests, row := floats.Sum(counts[user]), make([]float64, len(c.Users))
		for i, winner := range c.Users {
			row[i] = 100 * counts[user][winner] / tests
		}
		c.Percent = append(c.Percent, row)
	}
	return c
}
