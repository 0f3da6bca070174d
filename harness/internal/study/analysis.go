package study

import (
	"context"
	"fmt"
	"strings"

	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Analysis is what a report shows beyond each point's summary.
type Analysis struct {
	Curves          []Curves
	Detailed        *metric.Analysis // of one point
	Users, Sessions []metric.Errors  // at that point
}

// Curves is one point's curves, thinned for drawing, and its results by fold.
type Curves struct {
	Point             int
	OpenSet, OneToOne []metric.OperatingPoint
	CMC               []float64
	Folds             []metric.Fold
}

// Analyse finds the curves of some points, and where the errors of one point lie.
func (r *Result) Analyse(ctx context.Context, points []int, detail int) (*Analysis, error) {
	a := &Analysis{Curves: make([]Curves, len(points)), Detailed: r.Points[detail].Analyse()}
	var tasks []func()
	for i, point := range points {
		c, set := &a.Curves[i], r.Points[point].Scores
		c.Point = point
		tasks = append(tasks, func() { c.Folds = byFold(set, r.Options) }, func() {
			scores := a.Detailed
			if point != detail {
				scores = r.Points[point].Analyse()
			}
			c.OpenSet, c.OneToOne, c.CMC = thinned(scores.OpenSetROC()), thinned(scores.ROC()), scores.CMC()
		})
	}
	tasks = append(tasks, func() { a.Users = a.Detailed.ByUser() }, func() { a.Sessions = a.Detailed.BySession() })
	return a, parallel.For(ctx, len(tasks), func(i int) error {
		tasks[i]()
		return nil
	})
}

func thinned(roc *metric.ROC) []metric.OperatingPoint {
	if roc == nil {
		return nil
	}
	return roc.Points(metric.PlotStep)
}

// byFold summarises each split of the takes, over all groups of users. Where there is only one split,
// it summarises each group. It is empty if there is only one fold.
func byFold(set *score.Set, options metric.Options) []metric.Fold {
	for _, name := range []func(score.Table) string{
		SplitName,
		func(t score.Table) string { return t.Name },
	} {
		if names := slice.Distinct(slice.Map(set.Tables, name)); len(names) > 1 {
			return slice.Map(names, func(wanted string) metric.Fold {
				fold := set.Where(func(t *score.Table) bool { return name(*t) == wanted })
				return metric.Fold{Name: wanted, Summary: metric.Summarise(fold, options)}
			})
		}
	}
	return nil
}

// SplitName is a fold's name without its group of users.
func SplitName(t score.Table) string {
	return strings.TrimSuffix(t.Name, fmt.Sprintf(", group %d", t.Group+1))
}
