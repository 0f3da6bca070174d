package study

import (
	"context"

	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Analysis is what a report shows beyond each point's summary.
type Analysis struct {
	Curves          []Curves        // by point; empty for one that was not asked for
	Folds           [][]metric.Fold // likewise
	Labels          []Breakdown
	Detailed        *metric.Analysis // of one point
	Users, Sessions []metric.Errors  // at that point
}

// Curves is one point's curves, thinned for drawing.
type Curves struct {
	OpenSet, OneToOne []metric.OperatingPoint
	CMC               []float64
}

// Analyse finds the curves of some points, the results by fold of others, and where one point's errors lie.
func (r *Result) Analyse(ctx context.Context, curves, folds []int, detail int) (a *Analysis, err error) {
	n := len(r.Points)
	a = &Analysis{Curves: make([]Curves, n), Folds: make([][]metric.Fold, n), Detailed: r.Points[detail].Analyse()}
	a.Labels, err = r.Breakdowns(ctx, indices(r.Points))
	if err != nil {
		return nil, err
	}
	tasks := []func(){func() { a.Users = a.Detailed.ByUser() }, func() { a.Sessions = a.Detailed.BySession() }}
	for _, point := range curves {
		tasks = append(tasks, func() {
			scores := a.Detailed
			if point != detail {
				scores = r.Points[point].Analyse()
			}
			a.Curves[point] = Curves{thinned(scores.OpenSetROC()), thinned(scores.ROC()), scores.CMC()}
		})
	}
	for _, point := range folds {
		tasks = append(tasks, func() { a.Folds[point] = byFold(r.Points[point].Scores, r.Options) })
	}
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
		func(t score.Table) string { return t.SplitName },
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
