package study

import (
	"context"
	"slices"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Breakdown is one point's errors by the values of a label of metrics.by.
type Breakdown struct {
	Point  int
	Label  string
	Values []LabelValue
}

// LabelValue describes the tests that have one value, which is the Name of its Errors.
type LabelValue struct {
	metric.Errors                   // at the threshold of the whole point's EER
	Estimates     []metric.Estimate // accuracy and EER of these tests alone, as far as they give them
}

// mostEstimated bounds the work: each value's estimates take a pass through all the tests.
const mostEstimated = 100

// Breakdowns returns, point by point, one for each label of metrics.by.
func (r *Result) Breakdowns(ctx context.Context, points []int) ([]Breakdown, error) {
	labels := r.Options.By
	if len(labels) == 0 {
		return nil, nil
	}
	all := make([]Breakdown, len(points)*len(labels))
	return all, parallel.For(ctx, len(points), func(p int) error {
		point := &r.Points[points[p]]
		errors := slice.Map(labels, point.Analyse().ByLabel)
		point.forget()
		for l, label := range labels {
			all[p*len(labels)+l] = Breakdown{points[p], label, r.labelValues(point.Scores, errors[l], label)}
		}
		return nil
	})
}

func (r *Result) labelValues(set *score.Set, errors []metric.Errors, label string) []LabelValue {
	values := make([]LabelValue, len(errors))
	for i := range values {
		value := &values[i]
		value.Errors = errors[i]
		if len(values) > mostEstimated {
			continue
		}
		alone := metric.AnalyseWhere(set, func(test *score.Test) bool {
			return set.Label(test, label) == value.Name
		})
		value.Estimates = r.estimates(alone, metric.Accuracy, metric.EER)
	}
	return values
}

// CheckBy refuses a label of metrics.by that is neither user, session, take nor one of the further labels.
func CheckBy(options metric.Options, further []string) error {
	known := slices.Concat(dataset.Identifying, further)
	for _, label := range options.By {
		if !slices.Contains(known, label) && !slices.Contains(known, strings.ToLower(label)) {
			return setting.Errorf("by", "the takes have no label %q; %s", label, setting.Suggest(label, known))
		}
	}
	return nil
}
