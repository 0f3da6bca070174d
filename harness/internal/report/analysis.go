package report

import (
	"context"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/parallel"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// analysis is what the report measures for itself, beyond each point's summary.
type analysis struct {
	*report
	curves   []curves // of every point if they are few, or else of the detailed one
	detailed *metric.Analysis
	users    []metric.Errors
	sessions []metric.Errors
}

// curves is what is drawn of one point.
type curves struct {
	point             int
	openSet, oneToOne []metric.OperatingPoint
	cmc               []float64
	folds             []metric.Fold
}

func (r *report) analyse(ctx context.Context) (*analysis, error) {
	a := &analysis{report: r, detailed: r.Points[r.detail].Analyse()}
	for point := range r.Points {
		if len(r.Points) <= chart.Colours || point == r.detail {
			a.curves = append(a.curves, curves{point: point})
		}
	}
	var tasks []func()
	for i := range a.curves {
		c := &a.curves[i]
		set := r.Points[c.point].Scores
		tasks = append(tasks, func() { c.folds = a.byFold(set) }, func() {
			scores := a.detailed
			if c.point != r.detail {
				scores = r.Points[c.point].Analyse()
			}
			c.openSet, c.oneToOne, c.cmc = plotted(scores.OpenSetROC()), plotted(scores.ROC()), scores.CMC()
		})
	}
	tasks = append(tasks, func() { a.users = a.detailed.ByUser() }, func() { a.sessions = a.detailed.BySession() })
	return a, parallel.For(ctx, len(tasks), func(i int) error {
		tasks[i]()
		return nil
	})
}

func plotted(roc *metric.ROC) []metric.OperatingPoint {
	if roc == nil {
		return nil
	}
	return roc.Points(metric.PlotStep)
}

// byFold pools the groups of users within each choice of training sessions, unless there is
// only one such choice. It is empty if there is only one fold.
func (a *analysis) byFold(set *score.Set) []metric.Fold {
	splits := slice.GroupBy(set.Tables, func(t score.Table) string { return t.Split })
	if len(splits) == 1 && slices.ContainsFunc(set.Tables, func(t score.Table) bool { return t.Name != set.Tables[0].Name }) {
		return metric.ByFold(set, a.Options)
	}
	if len(splits) <= 1 {
		return nil
	}
	parts := make([]metric.Fold, len(splits))
	for i, tables := range splits {
		fold := set.Where(func(t *score.Table) bool { return t.Split == tables[0].Split })
		parts[i] = metric.Fold{Name: withoutGroup(tables[0].Name), Summary: metric.Summarise(fold, a.Options)}
	}
	return parts
}

func withoutGroup(name string) string {
	name, _, _ = strings.Cut(name, ", group ")
	return name
}

// about says which point a detailed table or figure shows.
func (a *analysis) about(title string) string {
	if len(a.Points) == 1 {
		return title
	}
	return title + ": " + a.name(a.detail)
}

// whyDetail introduces the detailed point.
func (a *analysis) whyDetail() []string {
	reason := "the best of the sweep. It was chosen on the tests, so its figures flatter it."
	switch {
	case len(a.Points) == 1:
		return nil
	case a.selected(a.detail):
		reason = "whose values were chosen without the tested users."
	case a.detail != a.Best:
		reason = "the best of those that keep sessions apart. It was chosen on the tests, so its figures flatter it."
	}
	return []string{"Where one point is shown, it is " + a.fullName(a.detail) + ", " + reason}
}

// detailTable starts a table about the detailed point.
func (a *analysis) detailTable(title, note string, keys int, columns ...table.Column) *table.Table {
	t := a.newTable(a.about(title), keys, columns...)
	t.Note = note
	if a.optimistic(a.detail) {
		t.Note += " " + optimisticMark.Meaning
	}
	return t
}

// detailFigure is a figure of one panel about the detailed point.
func (a *analysis) detailFigure(width, height vg.Length, panel chart.Panel) *chart.Figure {
	panel.Title = a.name(a.detail)
	return &chart.Figure{Width: width, RowHeight: height, Panels: []chart.Panel{panel}, Stamps: a.stamps(a.detail)}
}

// overlay draws one series for each point that has it, or returns nil if none has.
func (a *analysis) overlay(x, y chart.Axis, style func(int) chart.Style, line func(curves) []chart.XY) *chart.Figure {
	panel := chart.Panel{X: x, Y: y}
	var points []int
	for _, c := range a.curves {
		points = append(points, c.point)
	}
	for i, c := range a.curves {
		series := chart.Series{Name: a.nameOn(a.axes, c.point, false), Style: style(i), Points: line(c)}
		if a.optimistic(c.point) && !a.optimistic(points...) {
			series.Name += " (optimistic)"
		}
		if series.Points != nil {
			panel.Series = append(panel.Series, series)
		}
	}
	if panel.Series == nil {
		return nil
	}
	return &chart.Figure{
		Width: chart.Column, RowHeight: squareHeight, Panels: []chart.Panel{panel},
		LegendTitle: labelOf(a.axes), Stamps: a.stamps(points...),
	}
}

// squareHeight makes a column's panel about square.
const squareHeight = chart.Column - 24
