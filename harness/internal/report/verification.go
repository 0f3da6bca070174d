package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/internal/wording"
	"earmark/harness/metric"
)

const (
	farLabel  = "False acceptance rate (%)"
	onceAFold = " A test counts once for each fold that it is in."
	eerLine   = "FAR = FRR"
)

func (a *analysis) verificationSection() section {
	s := section{ID: "verification", Title: "Accepting and rejecting", Text: a.whyDetail()}
	s.add(
		a.roc("roc-open-set", "Open-set ROC", "A take is accepted if its best score over all enrolled users passes "+
			"the threshold. A true acceptance also names the right user, so a curve ends at the accuracy; a false "+
			"one admits the user who was left out.",
			metric.OpenSetEER, func(c study.Curves) []metric.OperatingPoint { return c.OpenSet }),
		a.roc("roc", "ROC", "Each take is set against each user that it could claim to be.",
			metric.EER, func(c study.Curves) []metric.OperatingPoint { return c.OneToOne }),
		a.det(), a.histograms(),
		a.thresholds("thresholds-open-set", "Open-set thresholds", onceAFold, a.Detailed.OpenSetROC()),
		a.thresholds("thresholds", "Thresholds", "", a.Detailed.ROC()))
	return s
}

func (a *analysis) roc(file, title, caption, eer string, of func(study.Curves) []metric.OperatingPoint) *exhibit {
	x, y := chart.Axis{Label: farLabel, Max: 100}, chart.Axis{Label: "True acceptance rate (%)", Max: 100}
	figure := a.overlay(x, y, chart.Curve, func(c study.Curves) (line []chart.XY) {
		for _, p := range of(c) {
			line = append(line, chart.XY{X: 100 * p.FAR, Y: 100 * (1 - p.FRR)})
		}
		return line
	})
	if figure == nil {
		return nil
	}
	all := &figure.Panels[0]
	all.Series = slices.Insert(all.Series, 0, chart.Series{Name: eerLine, Style: chart.Reference,
		Points: []chart.XY{{Y: 100}, {X: 100}}})
	if corner := a.corner(eer); corner > 0 {
		zoom := *all
		zoom.X.Max, zoom.Y.Min = corner, 100-corner
		all.Title, zoom.Title = "Whole curve", "Upper left corner"
		figure.Width, figure.Panels = chart.Page, append(figure.Panels, zoom)
	}
	caption += " The EER lies where a curve meets the grey diagonal."
	return &exhibit{Name: file, Title: title, Caption: caption, Figure: figure}
}

// corner is the side, in percent, of a zoom that shows every EER but those far above the rest.
// It is 0 where a zoom would not help: the EERs are large, or all are 0.
func (a *analysis) corner(eer string) float64 {
	var rates []float64
	for _, c := range a.Curves {
		if rate := a.estimate(c.Point, eer).Value; rate > 0 {
			rates = append(rates, 100*rate)
		}
	}
	if rates == nil {
		return 0
	}
	slices.Sort(rates)
	median, worst := rates[(len(rates)-1)/2], rates[len(rates)-1]
	for _, side := range []float64{0.5, 1, 2, 5, 10, 20, 30, 40} {
		if side >= max(2.5*median, min(1.1*worst, 5*median, 40)) {
			return side
		}
	}
	return 0
}

func (a *analysis) det() *exhibit {
	x := a.detAxis()
	y := x
	y.Label = "False rejection rate (%)"
	figure := a.overlay(x, y, chart.Curve, func(c study.Curves) (line []chart.XY) {
		for _, p := range c.OneToOne {
			line = append(line, chart.XY{X: 100 * p.FAR, Y: 100 * p.FRR})
		}
		return line
	})
	if figure == nil {
		return nil
	}
	panel := &figure.Panels[0]
	panel.Series = slices.Insert(panel.Series, 0, chart.Series{Name: eerLine, Style: chart.Reference,
		Points: []chart.XY{{X: x.Min, Y: x.Min}, {X: x.Max, Y: x.Max}}})
	return &exhibit{Name: "det", Title: "DET", Figure: figure,
		Caption: "The ROC's two errors on probit axes, which have no place for zero: " +
			"a system without errors leaves no curve."}
}

// detAxis reaches below the least FRR that the trials can show, and up past every EER.
func (a *analysis) detAxis() chart.Axis {
	axis := chart.Axis{Label: farLabel, Scale: chart.Probit, Min: 0.1, Max: 60}
	for _, c := range a.Curves {
		if a.Points[c.Point].Summary.Genuine > 2000 {
			axis.Min = 0.01
		}
		if a.estimate(c.Point, metric.EER).Value > 0.35 {
			axis.Max = 95
		}
	}
	return axis
}

func (a *analysis) histograms() *exhibit {
	roc := a.Detailed.ROC()
	if roc == nil {
		return nil
	}
	histogram := roc.Histogram(int(min(max(1.5*math.Sqrt(roc.Genuine), 24), 60)))
	if len(histogram.Edges) == 0 {
		return nil
	}
	panel := chart.Panel{
		X: chart.Axis{Label: "Score"}, Y: chart.Axis{Label: "Share of their trials (%)", FromZero: true},
		Series: []chart.Series{
			steps("impostor", chart.Area(1), histogram.Edges, histogram.Impostor),
			steps("genuine", chart.Area(0), histogram.Edges, histogram.Genuine),
		},
	}
	return &exhibit{Name: "scores", Title: "Scores", Figure: a.detailFigure(chart.Column, squareHeight, panel),
		Caption: "Larger means more alike. Of " + wording.Count(int(roc.Genuine), "genuine trial") + " and " +
			wording.Count(int(roc.Impostor), "impostor trial") + ", failed ones are left out, " +
			"and the outermost thousandth is counted in the end bins."}
}

func steps(name string, style chart.Style, edges, counts []float64) chart.Series {
	series := chart.Series{Name: name, Style: style}
	total := cmp.Or(floats.Sum(counts), 1)
	series.Add(edges[0], 0)
	for i, n := range counts {
		series.Add(edges[i], 100*n/total)
		series.Add(edges[i+1], 100*n/total)
	}
	series.Add(edges[len(counts)], 0)
	return series
}

func (a *analysis) thresholds(file, title, note string, roc *metric.ROC) *exhibit {
	if roc == nil {
		return nil
	}
	t := a.detailTable(title, "A score at or above the threshold is accepted. These thresholds were set on "+
		"the tests, so expect more errors from new users."+note, 1, table.Column{Head: "Aim"})
	t.Columns = append(t.Columns, numbers("Threshold", "FAR (%)", "False accepts", "FRR (%)", "False rejects")...)
	for _, row := range roc.Table(a.Options) {
		threshold := strconv.FormatFloat(row.Threshold, 'g', 6, 64)
		if math.IsInf(row.Threshold, 1) {
			threshold = "above all scores"
		}
		t.Add(words(row.Aim), words(threshold), words(percent(row.FAR)), outOf(row.FalseAccepts, roc.Impostor),
			words(percent(row.FRR)), outOf(row.FalseRejects, roc.Genuine))
	}
	return tabled(file, t)
}
