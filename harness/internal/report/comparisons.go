package report

import (
	"fmt"
	"slices"

	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/internal/wording"
	"earmark/harness/metric"
)

// significance is the corrected p-value below which the data supports a difference.
const significance = 0.05

const (
	better    = "better"
	worse     = "worse"
	undecided = "no difference shown"
)

func finding(c study.Comparison) string {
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
		t.Add(words(r.name(c.Point), r.marks(c.Point)...), words(r.name(c.Baseline)), words(head(c.Name)),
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
	if len(t.Rows) > 0 && !slices.ContainsFunc(t.Rows, func(row []table.Cell) bool { return row[1].Value != t.Rows[0][1].Value }) {
		t.Title += ": " + t.Rows[0][1].Value
		t.Drop(1)
	}
	return tabled("comparisons", t, lead...)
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
	text := "Each point has its own baseline."
	if len(slices.Compact(baselines)) == 1 {
		text = "The baseline is " + r.name(baselines[0]) + "."
	}
	for _, side := range []string{better, worse} {
		if points[side] != nil {
			text += fmt.Sprintf(" The data supports a %s %s for: %s.", side, inSentence(name), wording.Listed(points[side], mostNamed))
		}
	}
	if points[undecided] != nil {
		text += fmt.Sprintf(" The data does not establish a difference in %s for: %s. That does not prove them equal; more users might tell them apart.",
			inSentence(name), wording.Listed(points[undecided], mostNamed))
	}
	return text
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fixed(p, 3)
}
