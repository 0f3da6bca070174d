package report

import (
	"fmt"
	"slices"

	"earmark/harness/metric"
	"earmark/harness/report/table"
	"earmark/harness/result"
)

// significance is the corrected p-value below which the data supports a difference.
const significance = 0.05

const (
	better    = "better"
	worse     = "worse"
	undecided = "no difference shown"
)

func finding(c result.Comparison) string {
	switch {
	case c.P < significance && improves(c.Name, c.Value):
		return better
	case c.P < significance && improves(c.Name, -c.Value):
		return worse
	}
	return undecided
}

func (r *report) comparisons() *exhibit {
	t := r.newTable("Differences from the baseline", 1, table.Column{Head: "Point"}, table.Column{Head: "Baseline"},
		table.Column{Head: "Metric"}, table.Column{Head: "Difference", Kind: table.Intervals},
		table.Column{Head: "p", Kind: table.Numbers}, table.Column{Head: "Finding"})
	t.Note = "Differences are paired by user. Each p is corrected for the number of comparisons; " +
		"the 95 % intervals are not, so one may exclude zero where no difference is shown."
	var metrics, lead []string
	for _, c := range r.Comparisons {
		t.Add(words(r.name(c.Point), r.marks(c.Point)...), words(r.baselineName(c)), words(head(c.Name)),
			measured(c.Estimate), words(pValue(c.P)), words(finding(c)))
		if !slices.Contains(metrics, c.Name) {
			metrics = append(metrics, c.Name)
			lead = append(lead, r.conclusions(c.Name))
		}
	}
	if len(metrics) == 1 {
		t.Columns[3].Head = "Difference in " + inSentence(metrics[0])
		if metric.IsPercentage(metrics[0]) {
			t.Columns[3].Head += " (points)"
		}
		t.Drop(2)
	}
	return tabled("comparisons", t, lead...)
}

// baselineName gives only what sets the baseline apart from the point.
func (r *report) baselineName(c result.Comparison) string {
	differing := slices.DeleteFunc(slices.Clone(r.axes), func(a axis) bool {
		return r.Points[c.Point].Values[a.column] == r.Points[c.Baseline].Values[a.column]
	})
	return r.nameOn(differing, c.Baseline, true)
}

// conclusions says in plain words which differences in one metric the data supports.
func (r *report) conclusions(name string) string {
	const mostNamed = 10
	points := map[string][]string{}
	var baselines []int
	for _, c := range r.Comparisons {
		if c.Name == name {
			points[finding(c)] = append(points[finding(c)], r.name(c.Point))
			baselines = append(baselines, c.Baseline)
		}
	}
	baseline := "their baselines"
	if len(slices.Compact(baselines)) == 1 {
		baseline = "the baseline (" + r.name(baselines[0]) + ")"
	}
	text := fmt.Sprintf("What the data supports about the %s, against %s.", inSentence(name), baseline)
	for _, side := range []string{better, worse, undecided} {
		if points[side] != nil {
			text += fmt.Sprintf(" %s: %s.", capitalised(side), listed(points[side], mostNamed))
		}
	}
	if points[undecided] != nil {
		text += " That does not prove them equal: more users might tell them apart."
	}
	return text
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fixed(p, 3)
}
