package study

import (
	"fmt"
	"math"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// checkPublished measures each published figure at the points that it names.
func checkPublished(e *experiment.Experiment, run *Result) {
	for _, figure := range e.Published.Figures {
		for i := range e.Points {
			if !e.Matches(&e.Points[i], figure.At) {
				continue
			}
			if short := run.Points[i].Findings.Unrecorded(); len(short) > 0 {
				run.Warnings = slice.Distinct(append(run.Warnings,
					"a published figure is left out, because its length "+short[0].Reason()))
				continue
			}
			set := run.Points[i].Scores.Where(func(t *score.Table) bool {
				return figure.Fold() == "" || t.Split == figure.Fold()
			})
			if len(set.Tables) == 0 {
				continue // that fold was not run
			}
			row := judge(figure, metric.Analyse(set), e.Points[i].Metrics)
			row.Point = i
			if !e.Published.SameData || run.Points[i].Simulated {
				row.Verdict = ""
			}
			run.Published = append(run.Published, row)
		}
	}
}

// judge measures a figure, and says whether the published value agrees.
func judge(figure experiment.Figure, analysis *metric.Analysis, options metric.Options) Published {
	row := Published{Fold: figure.Fold(), Value: figure.Value, Tolerance: figure.Tolerance, Verdict: Differs}
	measured, ok := analysis.Estimate(figure.Metric, options)
	if !ok {
		row.Measured = Find(metric.Summary{}, figure.Metric)
		row.Measured.Note = "not given by these trials"
		return row
	}
	row.Measured = measured
	const rounding = 1e-12
	if math.Abs(measured.Value-figure.Value) <= figure.Tolerance+rounding {
		row.Verdict = Agrees
		return row
	}
	i := slices.IndexFunc(options.TAR, func(tar float64) bool { return metric.FARAtTARName(tar) == figure.Metric })
	if i < 0 {
		return row
	}
	// A paper reads such a point off its curve, perhaps between two steps, and rounds both rates.
	// So the curve need only pass that near to it.
	roc := analysis.MainROC()
	room := max(figure.Tolerance, 0.5/roc.Impostor) + rounding
	strict, reached := roc.AtTAR(options.TAR[i] - figure.Tolerance)
	lenient, _ := roc.AtTAR(min(options.TAR[i]+figure.Tolerance, 1))
	if reached && strict.FAR-room <= figure.Value && figure.Value <= lenient.FAR+room {
		row.Verdict = Agrees
		row.Measured.Note = fmt.Sprintf("the curve passes within tolerance: FAR %.1f %% at TAR %.1f %%",
			100*strict.FAR, 100*(1-strict.FRR))
	}
	return row
}
