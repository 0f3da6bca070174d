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

func (a *analysis) identificationSection() section {
	s := section{ID: "identification", Title: "Identification"}
	if a.Detailed.ROC() == nil {
		s.Text = a.whyDetail()
	}
	s.add(a.cmc(), a.confusion(), a.confusedPairs())
	return s
}

func (a *analysis) cmc() *exhibit {
	ranks := 2
	for _, c := range a.Curves {
		ranks = max(ranks, len(c.CMC))
	}
	x, style := chart.Axis{Label: "Rank", Min: 1, Max: float64(ranks), Whole: true}, chart.Dotted
	if ranks > 12 {
		x.Scale, style = chart.Log, chart.Curve
	}
	y := chart.Axis{Label: "Identified within the rank (%)"}
	figure := a.overlay(curveFigure{"cmc", metric.Accuracy, x, y, style, func(c study.Curves) (line []chart.XY) {
		for i, rate := range c.CMC {
			line = append(line, chart.XY{X: float64(i + 1), Y: 100 * rate})
		}
		return line
	}})
	if figure == nil {
		return nil
	}
	return &exhibit{Name: "cmc", Title: "CMC", Figure: figure,
		Caption: "How often the true user is among the N users with the highest scores. Rank 1 is the accuracy." +
			a.cautions(a.curvePoints("cmc"), metric.Accuracy)}
}

func (a *analysis) confusion() *exhibit {
	point, scores := a.detailOf("confusion")
	matrix := study.NewConfusion(scores, mostUsers)
	if matrix.Involved == 0 {
		return nil
	}
	caption := "Each row is a true user, and shows what percentage of that user's tests was identified as " +
		"each user. The diagonal is correct. A white cell is 0 %."
	if matrix.Involved > mostUsers {
		caption += fmt.Sprintf(" These are the %d most confused of %d users.", mostUsers, matrix.Involved)
	}
	heat := &chart.Heat{Max: 100, Label: "Share of the user's tests (%)", Palette: chart.Sequential}
	anyFailed := slices.ContainsFunc(matrix.Failed, func(share float64) bool { return share > 0 })
	for row, shares := range matrix.Percent {
		if anyFailed {
			shares = append(shares, matrix.Failed[row])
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
	figure := a.detailFigure(point, metric.Accuracy, chart.SquareWidth(x.Names), chart.Panel{X: x, Y: y, Heat: heat})
	if enrolled := a.Points[point].Summary.Enrolled; enrolled > 0 && enrolled < float64(matrix.Involved-1) {
		figure.Stamps = append(figure.Stamps, "a test chooses between "+amount(enrolled)+" users")
		caption += " Users who were never enrolled together could not be confused."
	}
	caption += a.cautions([]int{point}, metric.Accuracy)
	return &exhibit{Name: "confusion", Title: "Confusion matrix", Caption: caption, Figure: figure}
}

func (a *analysis) confusedPairs() *exhibit {
	t := a.detailTable("Most confused pairs", "Tests of one user that were identified as another user."+onceAFold,
		metric.Accuracy, 2, texts("User", "Taken for")...)
	t.Columns = append(t.Columns, numbers("Tests", "Share (%)")...)
	for _, pair := range a.Detailed.Confused(10) {
		t.Add(words(pair.User), words(pair.TakenFor), outOf(pair.Errors, pair.Tests),
			words(percent(pair.Errors/pair.Tests)))
	}
	return tabled("confused-pairs", t)
}
