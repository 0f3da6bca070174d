package report

import (
	"fmt"
	"slices"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func (r *report) comparisons() *exhibit {
	t := r.newTable("Differences from the baseline", 1, table.Column{Head: "Point"}, table.Column{Head: "Baseline"},
		table.Column{Head: "Metric"}, table.Column{Head: "Difference", Kind: table.Intervals},
		table.Column{Head: "p", Kind: table.Numbers, Tied: true}, table.Column{Head: "Finding", Tied: true})
	t.Note = "Differences are paired by user. The p-values are corrected for the number of comparisons. " +
		"The 95 % intervals are not, so an interval may exclude zero although the difference is not significant."
	var metrics, lead []string
	for _, c := range r.Comparisons {
		t.Add(words(r.name(c.Point), r.marks(c.Point)...), words(r.name(c.Baseline), r.lengthMarks(c.Baseline)...),
			words(head(c.Name)), r.difference(c), words(pValue(c.P)), outcome(c))
		if !slices.Contains(metrics, c.Name) {
			metrics = append(metrics, c.Name)
			lead = append(lead, r.conclusions(c.Name))
		}
	}
	if len(metrics) == 1 {
		t.Columns[3].Head = "Difference in " + inSentence(metrics[0])
		if metric.IsPercentage(metrics[0]) {
			t.Columns[3].Field = t.Columns[3].Head + " (points)"
			t.Columns[3].Head += " (% points)"
		}
		t.Drop(2)
	}
	otherBaseline := func(c study.Comparison) bool { return c.Baseline != r.Comparisons[0].Baseline }
	if len(t.Rows) > 0 && !slices.ContainsFunc(r.Comparisons, otherBaseline) {
		t.Title, t.Marks = t.Title+": "+t.Rows[0][1].Value, t.Rows[0][1].Marks
		t.Drop(1)
	}
	return tabled("comparisons", t, lead...)
}

// difference gives all the differences in a metric the same number of decimals.
func (r *report) difference(c study.Comparison) table.Cell {
	decimals := 3
	if metric.IsPercentage(c.Name) {
		decimals = 1
	}
	if !slices.ContainsFunc(r.Comparisons, func(c study.Comparison) bool { return c.High-c.Low > narrowInterval }) {
		decimals++
	}
	cell := r.withOptimism(cellWith(c.Estimate, decimals), c.Name, c.Point)
	if r.optimistic(c.Name, c.Baseline) && !r.optimistic(c.Name, c.Point) {
		cell.Marks = append(cell.Marks, table.Mark{Sign: "(base)", Word: "the baseline is optimistic",
			Meaning: "The baseline's value is optimistic and this one is not, so the difference favours the baseline."})
	}
	if c.OtherTests {
		cell.Marks = append(cell.Marks, table.Mark{Sign: "(tests)", Word: "the baseline had other tests",
			Meaning: "The baseline was not tested on the same takes, so the difference may come from the takes."})
	}
	return cell
}

func outcome(c study.Comparison) table.Cell {
	if c.Outcome() == study.Undecided {
		return table.Cell{Value: "not significant", Field: string(study.Undecided)}
	}
	return words(string(c.Outcome()))
}

// conclusions says in plain words which differences in one metric the data supports.
func (r *report) conclusions(name string) string {
	const mostNamed = 10
	points := map[study.Outcome][]string{}
	var baselines []int
	for _, c := range r.Comparisons {
		if c.Name == name {
			points[c.Outcome()] = append(points[c.Outcome()], r.name(c.Point))
			baselines = append(baselines, c.Baseline)
		}
	}
	text := "Each point has its own baseline."
	if len(slices.Compact(baselines)) == 1 {
		text = "The baseline is " + r.name(baselines[0]) + "."
	}
	for _, side := range []study.Outcome{study.Better, study.Worse} {
		if points[side] != nil {
			text += fmt.Sprintf(" The %s is significantly %s for: %s.",
				inSentence(name), side, wording.Listed(points[side], mostNamed))
		}
	}
	if points[study.Undecided] != nil {
		text += fmt.Sprintf(" The difference in %s is not significant for: %s. "+
			"This does not prove that there is none; a study with more users might find one.",
			inSentence(name), wording.Listed(points[study.Undecided], mostNamed))
	}
	return text
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fixed(p, 3)
}
