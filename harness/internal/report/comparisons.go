package report

import (
	"slices"

	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func (r *report) comparisons() *exhibit {
	type row = study.Comparison
	if len(r.Comparisons) == 0 {
		return nil
	}
	t, first := list(r, "Differences from the baseline", r.Comparisons), r.Comparisons[0]
	t.Note = "Differences are paired by user. The p-values are corrected for the number of comparisons. " +
		"The 95 % intervals are not, so an interval may exclude zero although the difference is not significant."
	t.add(keys("Point"), func(c row) table.Cell { return words(r.name(c.Point), r.marks(c.Point)...) })
	if slices.ContainsFunc(r.Comparisons, func(c row) bool { return c.Baseline != first.Baseline }) {
		t.add(table.Column{Head: "Baseline"}, func(c row) table.Cell {
			return words(r.name(c.Baseline), r.lengthMarks(c.Baseline)...)
		})
	} else {
		t.Title, t.Marks = t.Title+": "+r.name(first.Baseline), r.lengthMarks(first.Baseline)
	}
	column := table.Column{Head: "Difference in " + inSentence(first.Name), Kind: table.Intervals}
	if slices.ContainsFunc(r.Comparisons, func(c row) bool { return c.Name != first.Name }) {
		t.text(table.Column{Head: "Metric"}, func(c row) string { return head(c.Name) })
		column.Head = "Difference"
	} else if metric.IsPercentage(first.Name) {
		column.Field, column.Head = column.Head+" (points)", column.Head+" (% points)"
	}
	t.add(column, r.difference)
	t.text(beside("p", ""), func(c row) string { return pValue(c.P) })
	t.add(table.Column{Head: "Finding", Tied: true}, outcome)
	if r.Margin == 0 {
		t.Note += " That a difference is not significant does not prove that there is none; more users might show one."
		return t.exhibit("comparisons")
	}
	worst := numbers("Worse by at most")
	worst.Note = "A point is no worse if the most by which it may be worse is below the margin of " +
		r.MarginText() + "."
	t.text(worst, func(c row) string { return inDecimals(c.Name, c.Worst) })
	t.text(table.Column{Head: "No worse", Tied: true}, func(c row) string {
		if r.NoWorse(c) {
			return "yes"
		}
		return "unproven"
	})
	return t.exhibit("comparisons")
}

// inDecimals formats a difference or a width of a metric.
func inDecimals(name string, value float64) string {
	if metric.IsPercentage(name) {
		return fixed(100*value, 1)
	}
	return fixed(value, 3)
}

func (r *report) shortestLengths() *exhibit {
	t := list(r, "Shortest length that is no worse by "+r.MarginText(), r.ShortestLengths())
	t.add(keys("Baseline"), func(s study.Shortest) table.Cell {
		return words(r.name(s.Baseline), r.lengthMarks(s.Baseline)...)
	})
	t.add(table.Column{Head: "Shortest length"}, func(s study.Shortest) table.Cell {
		if s.Point == s.Baseline {
			return words("no shorter one is proven")
		}
		return words(study.WithUnit(r.Keys[s.Key], r.Points[s.Point].Values[s.Key]), r.marks(s.Point)...)
	})
	return t.exhibit("shortest")
}

func (r *report) difference(c study.Comparison) table.Cell {
	fine := !slices.ContainsFunc(r.Comparisons, func(c study.Comparison) bool { return c.High-c.Low > narrowInterval })
	cell := r.withOptimism(estimateCell(c.Estimate, fine), c.Name, c.Point)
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
	switch {
	case !c.Significant():
		return table.Cell{Value: "not significant", Field: "no difference shown"}
	case c.Better():
		return words("better")
	}
	return words("worse")
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fixed(p, 3)
}
