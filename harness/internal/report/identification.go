package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/wording"
)

func (a *analysis) identificationSection() section {
	s := section{ID: "identification", Title: "Identifying"}
	if a.detailed.ROC() == nil {
		s.Text = a.whyDetail()
	}
	s.add(a.cmc(), a.confusion(), a.confusedPairs())
	return s
}

func (a *analysis) cmc() *exhibit {
	ranks := 2
	for _, c := range a.curves {
		ranks = max(ranks, len(c.cmc))
	}
	x, style := chart.Axis{Label: "Rank", Min: 1, Max: float64(ranks), Whole: true}, chart.Dotted
	if ranks > 12 {
		x.Scale, style = chart.Log, chart.Curve
	}
	figure := a.overlay(x, chart.Axis{Label: "Identified within the rank (%)"}, style, func(c curves) (line []chart.XY) {
		for i, rate := range c.cmc {
			line = append(line, chart.XY{X: float64(i + 1), Y: 100 * rate})
		}
		return line
	})
	if figure == nil {
		return nil
	}
	return &exhibit{Name: "cmc", Title: "CMC", Figure: figure,
		Caption: "How often the right user is among the best few. Rank 1 is the accuracy."}
}

func (a *analysis) confusion() *exhibit {
	counts := a.detailed.Confusion()
	if counts == nil {
		return nil
	}
	caption := "Each row shares out one user's tests by whose model scored best. White is none."
	users := involved(counts)
	if len(users) > mostUsers {
		caption += fmt.Sprintf(" These are the %d most confused of %s.", mostUsers, wording.Count(len(users), "user"))
		users = mostConfused(counts, users)
	}
	if len(users) == 0 {
		return nil
	}
	heat := &chart.Heat{Max: 100, Label: "Share of the user's tests (%)", Palette: chart.Sequential}
	var names []string
	for _, user := range users {
		shares, texts := slices.Repeat([]float64{math.NaN()}, len(users)), make([]string, len(users))
		tests := floats.Sum(counts[user])
		for i, winner := range users {
			if n := counts[user][winner]; n > 0 {
				shares[i] = 100 * n / tests
				texts[i] = fixed(shares[i], 0)
			}
			if shares[i] < 0.5 {
				texts[i] = "<1"
			}
		}
		heat.Rows, heat.Texts = append(heat.Rows, shares), append(heat.Texts, texts)
		names = append(names, a.Points[a.detail].Scores.Users[user])
	}
	width := chart.Column
	if len(users) > 12 {
		width = chart.Page
	}
	panel := chart.Panel{X: chart.Axis{Label: "Identified as", Names: names}, Y: chart.Axis{Label: "User", Names: names}, Heat: heat}
	return &exhibit{Name: "confusion", Title: "Confusion matrix", Caption: caption, Figure: a.detailFigure(width, width-24, panel)}
}

// involved is the users who were tested or who won a test.
func involved(counts [][]float64) []int {
	wins := make([]float64, len(counts))
	for _, row := range counts {
		floats.Add(wins, row)
	}
	var users []int
	for user, row := range counts {
		if wins[user]+floats.Sum(row) > 0 {
			users = append(users, user)
		}
	}
	return users
}

// mostConfused keeps those who were most often on either side of an error, in their order.
func mostConfused(counts [][]float64, users []int) []int {
	errors := make([]float64, len(counts))
	for user, row := range counts {
		floats.Add(errors, row)
		errors[user] += floats.Sum(row) - 2*row[user]
	}
	slices.SortStableFunc(users, func(a, b int) int { return cmp.Compare(errors[b], errors[a]) })
	return slices.Sorted(slices.Values(users[:mostUsers]))
}

func (a *analysis) confusedPairs() *exhibit {
	t := a.detailTable("Most confused pairs", "Tests of one user that another's model won."+onceAFold, 2, table.Column{Head: "User"}, table.Column{Head: "Taken for"})
	t.Columns = append(t.Columns, numbers("Tests", "Share (%)")...)
	for _, pair := range a.detailed.Confused(10) {
		t.Add(words(pair.User), words(pair.TakenFor), outOf(pair.Errors, pair.Tests), words(percent(pair.Errors/pair.Tests)))
	}
	return tabled("confused-pairs", t)
}
