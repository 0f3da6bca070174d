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

func (a *analysis) cmc() *exhibit {
	ranks := 2
	for _, curve := range a.curves["cmc"] {
		ranks = max(ranks, len(curve))
	}
	x, style := chart.Axis{Label: "Rank", Min: 1, Max: float64(ranks), Whole: true}, chart.Dotted
	if ranks > 12 {
		x.Scale, style = chart.Log, chart.Curve
	}
	y := chart.Axis{Label: "Identified within the rank (%)"}
	figure := a.overlay("cmc", metric.Accuracy, x, y, style)
	if figure == nil {
		return nil
	}
	return &exhibit{Name: "cmc", Title: "CMC", Figure: figure,
		Caption: "How often the true user is among the N users with the highest scores. Rank 1 is the accuracy." +
			a.cautions(a.curvePoints("cmc"), metric.Accuracy)}
}

func (a *analysis) confusion() *exhibit {
	point := a.Detail("confusion")
	matrix := study.NewConfusion(a.scoresAt(point), mostUsers)
	if matrix.Involved == 0 {
		return nil
	}
	caption := "Each row is a true user, and shows what percentage of that user's tests was identified as " +
		"each user. The diagonal is correct. A white cell is 0 %."
	if matrix.Involved > mostUsers {
		caption += fmt.Sprintf(" These are the %d most confused of %d users.", mostUsers, matrix.Involved)
	}
	heat := &chart.Heat{Max: 100, Label: "Share of the user's tests (%)", Palette: chart.Sequential}
	anyFailed := slices.ContainsFunc(matrix.Percent, func(row []float64) bool { return row[len(row)-1] > 0 })
	for _, shares := range matrix.Percent {
		if !anyFailed {
			shares = shares[:len(matrix.Users)]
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
	names := slice.Map(matrix.Users, func(user int) string { return a.Points[point].Scores.Users[user] })
	x, y := chart.Axis{Label: "Identified as", Names: names}, chart.Axis{Label: "User", Names: names}
	if anyFailed {
		x.Names = append(slices.Clone(names), "(failed)")
		caption += " The last column holds the tests that could not be scored."
	}
	figure := a.detailFigure(point, metric.Accuracy, chart.Panel{X: x, Y: y, Heat: heat})
	if len(x.Names) > 12 || slices.ContainsFunc(names, func(name string) bool { return len(name) > 12 }) {
		figure.Width = chart.Page
	}
	if enrolled := a.Points[point].Summary.Enrolled; enrolled > 0 && enrolled < float64(matrix.Involved-1) {
		figure.Stamps = append(figure.Stamps, "a test chooses between "+amount(enrolled)+" users")
		caption += " Users who were never enrolled together could not be confused."
	}
	caption += a.cautions([]int{point}, metric.Accuracy)
	return &exhibit{Name: "confusion", Title: "Confusion matrix", Caption: caption, Figure: figure}
}

func (a *analysis) confusedPairs() *exhibit {
	t := listDetail(a, "Most confused pairs", metric.Accuracy, a.detailed.Confused(10))
	t.Note = "Tests of one user that were identified as another user." + onceAFold
	t.text(keys("User"), func(p metric.Pair) string { return p.User })
	t.text(keys("Taken for"), func(p metric.Pair) string { return p.TakenFor })
	t.text(numbers("Tests"), func(p metric.Pair) string { return outOf(p.Errors, p.Tests) })
	t.text(numbers("Share (%)"), func(p metric.Pair) string { return percent(p.Errors / p.Tests) })
	return t.exhibit("confused-pairs")
}
