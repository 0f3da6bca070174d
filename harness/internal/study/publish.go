package study

import (
	"math"

	"earmark/harness/experiment"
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
			measured, wasRun := measureFigure(figure, run.Points[i], e.Points[i].Metrics)
			row := Published{
				Point: i, Fold: figure.Fold(), Value: figure.Value, Tolerance: figure.Tolerance, Measured: measured,
			}
			if e.Published.SameData && !run.Points[i].Simulated {
				row.Verdict = verdict(row)
			}
			if wasRun {
				run.Published = append(run.Published, row)
			}
		}
	}
}

// measureFigure reports false if the figure's fold was not run.
func measureFigure(figure experiment.Figure, point Point, options metric.Options) (metric.Estimate, bool) {
	summary := point.Summary
	if figure.Fold() != "" {
		fold := point.Scores.Where(func(t *score.Table) bool { return t.Split == figure.Fold() })
		if len(fold.Tables) == 0 {
			return metric.Estimate{}, false
		}
		summary = metric.Summarise(fold, options)
	}
	if estimate, ok := summary.Find(figure.Metric); ok {
		return estimate, true
	}
	nan, note := math.NaN(), "not given by these trials"
	return metric.Estimate{Name: figure.Metric, Value: nan, Low: nan, High: nan, Note: note}, true
}

func verdict(row Published) Verdict {
	const rounding = 1e-12
	if math.Abs(row.Measured.Value-row.Value) <= row.Tolerance+rounding {
		return Agrees
	}
	return Differs
}
