package study

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/metric"
)

// Confusion says, for each of some users, what percentage of their tests each of those users won.
type Confusion struct {
	Users    []int       // indices into the scores' users, ascending
	Involved int         // how many were tested or won a test
	Percent  [][]float64 // a last column has the tests that nobody won
}

// NewConfusion keeps at most so many users: those who were most often on either side of an error.
func NewConfusion(a *metric.Analysis, most int) Confusion {
	counts, tests := a.Confusion(), a.IdentifiedTests()
	wins := make([]float64, len(counts))
	for _, row := range counts {
		floats.Add(wins, row)
	}
	var users []int
	errors := make([]float64, len(counts))
	for user, row := range counts {
		if tests[user]+wins[user] > 0 {
			users = append(users, user)
			errors[user] = wins[user] + (tests[user] - 2*row[user])
		}
	}
	slices.SortStableFunc(users, func(a, b int) int { return cmp.Compare(errors[b], errors[a]) })
	c := Confusion{Users: users[:min(len(users), most)], Involved: len(users)}
	slices.Sort(c.Users)
	for _, user := range c.Users {
		row := make([]float64, len(c.Users))
		for i, winner := range c.Users {
			row[i] = 100 * counts[user][winner] / tests[user]
		}
		failed := math.Round(1e9*(tests[user]-floats.Sum(counts[user]))) / 1e9 // tied users share a test
		c.Percent = append(c.Percent, append(row, 100*failed/tests[user]))
	}
	return c
}
