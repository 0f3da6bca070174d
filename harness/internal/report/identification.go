package report

import (
	"fmt"
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func (r *report) cmc() *exhibit {
	ranks := 2
	for _, curve := range r.curves["cmc"] {
		ranks = max(ranks, len(curve.Points))
	}
	x, style := chart.Axis{Label: "Rank", Min: 1, Max: float64(ranks), Whole: true}, chart.Dotted
	if ranks > 12 {
		x.Scale, style = chart.Log, chart.Curve
	}
	y := chart.Axis{Label: "Identified within the rank (%)"}
	caption := "How often the true user is among the N users with the highest scores. Rank 1 is the accuracy."
	return r.overlay(&exhibit{Name: "cmc", Title: "CMC", Caption: caption}, metric.Accuracy, x, y,
		style, r.curves["cmc"])
}

func (r *report) confusion() *exhibit {
	point := r.Detail("confusion")
	users, rows, involved := study.Confusion(r.scoresAt(point), mostUsers)
	if involved == 0 {
		return nil
	}
	caption := "Each row is a true user, and shows what percentage of that user's tests was identified as " +
		"each user. The diagonal is correct. A white cell is 0 %."
	if involved > mostUsers {
		caption += fmt.Sprintf(" These are the %d most confused of %d users.", mostUsers, involved)
	}
	heat := &chart.Heat{Max: 100, Label: "Share of the user's tests (%)", Palette: chart.Sequential}
	anyFailed := slices.ContainsFunc(rows, func(row []float64) bool { return row[len(row)-1] > 0 })
	for _, shares := range rows {
		if !anyFailed {
			shares = shares[:len(users)]
		}
		texts := make([]string, len(shares))
		for i, share := range shares {
			switch {
			case share == 0:
				shares[i] = math.NaN()
			case share < 0.5:
				texts[i] = "<1"
			case share >= 99.5 && share < 100-1e-9:
				texts[i] = ">99"
			default:
				texts[i] = fixed(share, 0)
			}
		}
		heat.Rows, heat.Texts = append(heat.Rows, shares), append(heat.Texts, texts)
	}
	names := slice.Map(users, func(user int) string { return r.Points[point].Scores.Users[user] })
	x, y := chart.Axis{Label: "Identified as", Names: names}, chart.Axis{Label: "User", Names: names}
	if anyFailed {
		x.Names = append(slices.Clone(names), "(failed)")
		caption += " The last column holds the tests that could not be scored."
	}
	figure := &chart.Figure{Width: chart.Column, Panels: []chart.Panel{{Title: r.name(point), X: x, Y: y, Heat: heat}}}
	if len(x.Names) > 12 || slices.ContainsFunc(names, func(name string) bool { return len(name) > 12 }) {
		figure.Width = chart.Page
	}
	if enrolled := r.Points[point].Summary.Enrolled; enrolled > 0 && enrolled < float64(involved-1) {
		figure.Stamps = append(figure.Stamps, "a test chooses between "+amount(enrolled)+" users")
		caption += " Users who were never enrolled together could not be confused."
	}
	e := &exhibit{Name: "confusion", Title: "Confusion matrix", Caption: caption, Figure: figure}
	return r.caution(e, []int{point}, metric.Accuracy)
}

func (r *report) confusedPairs() *exhibit {
	t := listDetail(r, "Most confused pairs", metric.Accuracy, r.detailed.Confused(10))
	t.Note = "Tests of one user that were identified as another user." + onceAFold
	t.text(keys("User"), func(p metric.Pair) string { return p.User })
	t.text(keys("Taken for"), func(p metric.Pair) string { return p.TakenFor })
	t.text(numbers("Tests"), func(p metric.Pair) string { return outOf(p.Errors, p.Tests) })
	t.text(numbers("Share (%)"), func(p metric.Pair) string { return percent(p.Errors / p.Tests) })
	return t.exhibit("confused-pairs")
}
