package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/metric"
)

const (
	farLabel  = "False acceptance rate (%)"
	onceAFold = " A test counts once for each fold that it is in."
	eerLine   = "equal error rates"
)

func (r *report) verification() []*exhibit {
	return []*exhibit{
		r.roc("roc-open-set", "Open-set ROC", "A take is accepted if its best score over all enrolled users passes "+
			"the threshold. A true acceptance must also name the right user, so a curve ends at the accuracy. "+
			"A false acceptance accepts the user who was left out.", metric.OpenSetEER),
		r.roc("roc", "ROC", "Each test is compared with each enrolled user's model, one at a time.", metric.EER),
		r.det(), r.histograms(),
		r.thresholds("thresholds-open-set", "Open-set thresholds", onceAFold, metric.OpenSetEER,
			r.detailed.OpenSetROC()),
		r.thresholds("thresholds", "Thresholds", "", metric.EER, r.detailed.ROC()),
	}
}

func (r *report) roc(file, title, caption, eer string) *exhibit {
	x, y := chart.Axis{Label: farLabel, Max: 100}, chart.Axis{Label: "True acceptance rate (%)", Max: 100}
	caption += " The EER lies where a curve meets the grey diagonal."
	e := r.overlayROCs(&exhibit{Name: file, Title: title, Caption: caption}, eer, x, y)
	if e == nil {
		return nil
	}
	figure, points := e.Figure, r.curvePoints(file)
	addGuide(figure, eerLine, chart.XY{Y: 100}, chart.XY{X: 100})
	corner := r.corner(eer, points)
	nearEdge := func(point int) bool { return 150*r.estimate(point, eer).Value > corner }
	switch {
	case corner == 0:
	case len(figure.Panels) == 1:
		zoom := figure.Panels[0]
		zoom.Zoom, zoom.X.Max, zoom.Y.Min = true, corner, 100-corner
		figure.Panels[0].Title, zoom.Title = "Whole curve", "Upper left corner"
		figure.Width, figure.Panels = chart.Page, append(figure.Panels, zoom)
	case !slices.ContainsFunc(points, nearEdge): // a grid has no room for both views
		for i := range figure.Panels {
			figure.Panels[i].X.Max, figure.Panels[i].Y.Min = corner, 100-corner
		}
		e.Caption += " The panels show the upper left corner."
	}
	return e
}

// corner is the side, in percent, of a zoom that shows every EER but those far above the rest.
// It is 0 where a zoom would not help: the EERs are large, or all are 0.
func (r *report) corner(eer string, points []int) float64 {
	var rates []float64
	for _, point := range points {
		if rate := r.estimate(point, eer).Value; rate > 0 {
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

func (r *report) det() *exhibit {
	fars, frrs := r.detRates(r.curvePoints("det"))
	x := chart.Axis{Label: farLabel, Scale: chart.Probit}.Covering(fars)
	y := chart.Axis{Label: "False rejection rate (%)", Scale: chart.Probit}.Covering(frrs)
	caption := "The two error rates at every threshold; lower left is better. The axes are normal deviate " +
		"(probit) scales, which cannot show zero, so a system without errors has no curve."
	e := r.overlayROCs(&exhibit{Name: "det", Title: "DET", Caption: caption}, metric.EER, x, y)
	if e == nil {
		return nil
	}
	for _, panel := range e.Figure.Panels {
		for i, series := range panel.Series {
			if slices.Contains(series.Points, chart.XY{}) {
				panel.Series[i].Name, panel.Series[i].Aside = strings.TrimSpace(series.Name+" (no errors)"), ""
			}
		}
	}
	addGuide(e.Figure, eerLine, chart.XY{}, chart.XY{X: 100, Y: 100})
	return e
}

// detRates returns the rates, in percent, that a DET's frame must hold: those of the curves wherever both
// errors occur and neither is so high as to be of no interest.
func (r *report) detRates(points []int) (fars, frrs []float64) {
	for _, point := range points {
		eer := 100 * r.estimate(point, metric.EER).Value
		highest := min(max(60, eer+30), 99)
		for _, p := range append([]chart.XY{{X: eer, Y: eer}}, r.curves["det"][point].Points...) {
			if min(p.X, p.Y) > 0 && max(p.X, p.Y) <= highest {
				fars, frrs = append(fars, p.X), append(frrs, p.Y)
			}
		}
	}
	if fars == nil {
		return []float64{0.1, 60}, []float64{0.1, 60}
	}
	return fars, frrs
}

func (r *report) histograms() *exhibit {
	point := r.Detail("scores")
	roc := r.scoresAt(point).ROC()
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
	for i, attack := range histogram.Attacks {
		panel.Series = append(panel.Series, steps(attack.Kind, chart.Area(2+i), histogram.Edges, attack.Counts))
	}
	peaks := slice.Map(panel.Series, func(s chart.Series) float64 {
		return slices.MaxFunc(s.Points, func(a, b chart.XY) int { return cmp.Compare(a.Y, b.Y) }).Y
	})
	tallest := slices.Max(peaks)
	if tallest > 5*min(peaks[0], peaks[1]) { // one narrow peak would flatten the other histogram
		panel.Y = chart.Axis{Label: panel.Y.Label, Scale: chart.Log, Min: 0.05, Max: 100}
	}
	panel.Title = r.name(point)
	figure := &chart.Figure{Width: chart.Column, Panels: []chart.Panel{panel}}
	for _, row := range roc.Table(metric.Options{}) {
		if row.Threshold >= histogram.Edges[0] && row.Threshold <= slices.Max(histogram.Edges) {
			addGuide(figure, "threshold of the EER", chart.XY{X: row.Threshold}, chart.XY{X: row.Threshold, Y: tallest})
		}
	}
	caption := fmt.Sprintf("The scores of %s and %s. A higher score means a better match. Trials without a "+
		"score are left out, and extreme scores are counted in the first and last bins.",
		wording.Count(int(roc.Genuine), "genuine trial"), wording.Count(int(roc.Impostor), "impostor trial"))
	e := &exhibit{Name: "scores", Title: "Scores", Figure: figure, Caption: caption}
	return r.caution(e, []int{point}, metric.EER)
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

func (r *report) thresholds(file, title, note, eer string, roc *metric.ROC) *exhibit {
	if roc == nil {
		return nil
	}
	type row = metric.AimedPoint
	t := listDetail(r, title, eer, roc.Table(r.Options))
	t.Note = "A score at or above the threshold is accepted. These thresholds were chosen on " +
		"the test data, so expect more errors from new users." + note
	t.text(keys("Aim"), func(p row) string { return p.Aim })
	t.text(numbers("Threshold"), func(p row) string {
		if math.IsInf(p.Threshold, 1) {
			return "above all scores"
		}
		return strconv.FormatFloat(p.Threshold, 'g', 6, 64)
	})
	t.text(numbers("FAR (%)"), func(p row) string { return percent(p.FAR) })
	t.text(numbers("False accepts"), func(p row) string { return outOf(p.FalseAccepts, roc.Impostor) })
	t.text(numbers("FRR (%)"), func(p row) string { return percent(p.FRR) })
	t.text(numbers("False rejects"), func(p row) string { return outOf(p.FalseRejects, roc.Genuine) })
	return t.exhibit(file)
}
