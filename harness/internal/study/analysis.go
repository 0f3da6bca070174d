package study

import (
	"context"
	"slices"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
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

// Wanted says what to analyse.
type Wanted struct {
	Curves, Folds []int // points
	FoldMetrics   []string
	Detail        int
}

// Analyse finds the curves of some points, the results by fold of others, and where one point's errors lie.
func (r *Result) Analyse(ctx context.Context, wanted Wanted) (a *Analysis, err error) {
	n, detail := len(r.Points), wanted.Detail
	a = &Analysis{Curves: make([]Curves, n), Folds: make([][]metric.Fold, n)}
	a.Labels, err = r.Breakdowns(ctx, r.AllPoints())
	if err != nil {
		return nil, err
	}
	// The folds come first, so that their sorted trials are freed before those of Detailed are made.
	for _, point := range wanted.Folds {
		a.Folds[point], err = r.byFold(ctx, &r.Points[point], wanted.FoldMetrics)
		if err != nil {
			return nil, err
		}
	}
	a.Detailed = r.Points[detail].Analyse()
	tasks := []func(){func() { a.Users = a.Detailed.ByUser() }, func() { a.Sessions = a.Detailed.BySession() }}
	for _, point := range wanted.Curves {
		tasks = append(tasks, func() {
			scores := a.Detailed
			if point != detail {
				scores = r.Points[point].Analyse()
			}
			a.Curves[point] = Curves{thinned(scores.OpenSetROC()), thinned(scores.ROC()), scores.CMC()}
		})
	}
	return a, parallel.For(ctx, len(tasks), func(i int) error {
		tasks[i]()
		return nil
	})
}

// estimates measures those of the metrics that the trials allow.
func (r *Result) estimates(analysis *metric.Analysis, metrics ...string) (estimates []metric.Estimate) {
	for _, name := range metrics {
		if estimate, ok := analysis.Estimate(name, r.Options); ok {
			estimates = append(estimates, estimate)
		}
	}
	return estimates
}

func thinned(roc *metric.ROC) []metric.OperatingPoint {
	if roc == nil {
		return nil
	}
	return roc.Points(metric.PlotStep)
}

// byFold measures each split of the takes, over all groups of users. Where there is only one split,
// it measures each group. It is empty if there is only one fold.
func (r *Result) byFold(ctx context.Context, point *Point, metrics []string) ([]metric.Fold, error) {
	set := point.Scores
	foldOf := func(t score.Table) string { return t.Name }
	if slices.ContainsFunc(set.Tables, func(t score.Table) bool { return t.SplitName != set.Tables[0].SplitName }) {
		foldOf = func(t score.Table) string { return t.SplitName }
	}
	tables := slice.GroupBy(set.Tables, foldOf)
	if len(tables) < 2 {
		return nil, nil
	}
	const share = 4 // at most one fold in so many is analysed beside the whole point
	if len(tables) < share {
		point.forget()
	}
	folds := make([]metric.Fold, len(tables))
	return folds, parallel.ForAtMost(ctx, max(len(tables)/share, 1), len(tables), func(i int) error {
		fold := *set
		fold.Tables = tables[i]
		folds[i].Name, folds[i].Estimates = foldOf(tables[i][0]), r.estimates(metric.Analyse(&fold), metrics...)
		return nil
	})
}
