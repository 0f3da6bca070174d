package report

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
)

const (
	mostDrawnFeatures   = 40
	mostPrintedFeatures = 12 // in a terminal, over all points
	importanceNote      = "The loss is how much worse the metric became when those features were shuffled between " +
		"the tests, with the models unchanged. Its 95 % interval is by user, and is not corrected for the number of " +
		"features. A feature that others can stand in for shows little loss alone."
)

func (r *report) importance() []*exhibit {
	return []*exhibit{
		r.importanceFigure("importance", "features", func(i study.Importance) bool { return i.Features == 1 }),
		r.importanceFigure("importance-groups", "groups", func(i study.Importance) bool { return i.Features > 1 }),
		r.importanceTable(0),
	}
}

// importanceTable has about so many of the largest losses, or all with 0.
func (r *report) importanceTable(most int) *exhibit {
	type row struct {
		point int
		study.Importance
	}
	var rows []row
	for _, point := range r.order {
		for rank, importance := range r.Points[point].Importance {
			if most == 0 || rank <= (most-1)/len(r.Points) {
				importance.Loss.Name = importance.Metric
				rows = append(rows, row{point, importance})
			}
		}
	}
	if rows == nil {
		return nil
	}
	t := listByPoint(r, "Which features matter", rows, func(x row) int { return x.point })
	if t.Note = importanceNote; most > 0 {
		t.Title += " most"
	}
	t.text(keys("Shuffled"), func(x row) string { return x.Name })
	t.text(numbers("Features"), func(x row) string { return strconv.Itoa(x.Features) })
	t.add(table.Column{Head: lossHead(rows[0].Metric), Kind: table.Intervals}, func(x row) table.Cell {
		return r.withOptimism(estimateCell(x.Loss, false), x.Metric, x.point)
	})
	return t.exhibit("importance")
}

func (r *report) importanceFigure(name, noun string, keep func(study.Importance) bool) *exhibit {
	point := r.Detail(name)
	if r.Points[point].Importance == nil {
		point = max(slices.IndexFunc(r.Points, func(p study.Point) bool { return p.Importance != nil }), 0)
	}
	all := slice.Filter(r.Points[point].Importance, keep)
	if len(all) == 0 {
		return nil
	}
	shown, measured := all[:min(len(all), mostDrawnFeatures)], all[0].Metric
	panel := chart.Panel{X: chart.Axis{Label: lossHead(measured), FromZero: true}, Y: chart.Axis{Label: "Shuffled"}}
	losses := chart.Series{Style: chart.Dots(0)}
	for row, i := range shown {
		panel.Y.Names = append(panel.Y.Names, i.Name)
		losses.Add(inUnits(measured, i.Loss.Value), float64(row))
		losses.Bars = append(losses.Bars, [2]float64{inUnits(measured, i.Loss.Low), inUnits(measured, i.Loss.High)})
	}
	panel.Series = []chart.Series{losses}
	caption := importanceNote
	if len(shown) < len(all) {
		caption = fmt.Sprintf("The first %d of %d %s. %s", len(shown), len(all), noun, caption)
	}
	if len(r.Points) > 1 {
		caption = "At " + r.name(point) + ". " + caption
	}
	figure := &chart.Figure{Width: chart.Column, RowHeight: 44 + 10*vg.Length(len(shown)), Panels: []chart.Panel{panel}}
	e := &exhibit{Name: name, Title: "The " + noun + " that matter most", Caption: caption, Figure: figure}
	return r.caution(e, []int{point}, measured)
}

func lossHead(name string) string { return differenceHead("Loss in "+inSentence(name), name) }
