package run

import (
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Result is what a run found.
type Result struct {
	Name, Title string
	Keys        []string // the sweep's dotted keys
	Metric      string   // the headline metric, by which points are ranked and compared
	Points      []Point  // the last key varies fastest
	Comparisons []Comparison
	Methods     string // a paragraph for a paper
	Warnings    []string

	best []bool // of each point
}

// Point is one combination of the sweep's values.
type Point struct {
	Values  []string // one for each key
	Scores  *score.Set
	Summary metric.Summary
	// Importance has what the headline metric loses by each feature and group, under their names, the largest first.
	Importance []metric.Estimate

	Simulated bool
	Findings  []string // the reasons not to take its figures at their word, the gravest first

	NotAcquired []string // the takes that failed, with the reason
	NotEnrolled []string // the users who failed to enrol, with their fold

	findings audit.Findings
}

// Optimism says why one of the point's metrics is too good. It is empty for a fair one.
func (p *Point) Optimism(metricName string) string {
	if finding := p.findings.Optimism(p.Summary, metricName); finding != nil {
		return finding.Reason()
	}
	return ""
}

// Comparison sets a point against its baseline. Both index [Result.Points].
type Comparison struct {
	Point, Baseline int
	metric.Difference
}

func newResult(found *study.Result) *Result {
	r := &Result{
		Name: found.Name, Title: found.Title, Keys: found.Keys, Metric: found.Metric,
		Methods: found.Methods, Warnings: found.Warnings,
	}
	for i, p := range found.Points {
		r.best = append(r.best, found.IsBestSystem(i))
		r.Points = append(r.Points, Point{
			Values: p.Values, Scores: p.Scores, Summary: p.Summary, Importance: slice.Map(p.Importance, namedLoss),
			Simulated: p.Simulated, Findings: slice.Map(p.Findings, audit.Finding.Reason), findings: p.Findings,
			NotAcquired: p.NotAcquired, NotEnrolled: p.NotEnrolled,
		})
	}
	for _, c := range found.Comparisons {
		r.Comparisons = append(r.Comparisons, Comparison{c.Point, c.Baseline, c.Difference})
	}
	return r
}

func namedLoss(i study.Importance) metric.Estimate {
	i.Loss.Name = i.Name
	return i.Loss
}

// Simulated reports whether any figure comes from simulated data.
func (r *Result) Simulated() bool {
	return slices.ContainsFunc(r.Points, func(p Point) bool { return p.Simulated })
}

// IsBestSystem reports whether a point beat other systems under the same conditions. It was
// then chosen on the tests, so its figures are too good.
func (r *Result) IsBestSystem(point int) bool { return r.best[point] }
