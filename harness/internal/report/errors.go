package report

import (
	"cmp"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func (a *analysis) errorSection() section {
	s := section{ID: "errors", Title: "Where the errors occur"}
	s.add(a.breakdowns(a.Labels)...)
	worstFirst := func(p, q metric.Errors) int {
		return cmp.Or(cmp.Compare(q.Misidentified.Rate(), p.Misidentified.Rate()), cmp.Compare(q.EER, p.EER))
	}
	users := slices.SortedStableFunc(slices.Values(a.Users), worstFirst)
	s.add(a.folds(), a.errorsBy("session", a.sessionWord(), a.Sessions), a.errorsBy("user", "user", users))
	s.add(a.failureList())
	return s
}

// errorKinds are the columns of a table of errors. Those without trials are left out.
var errorKinds = []struct {
	head, note string
	share      func(metric.Errors) metric.Share
}{
	{"Misidentified", "Misidentified: tests that were not identified correctly, counted in each of their folds.",
		func(e metric.Errors) metric.Share { return e.Misidentified }},
	{"Rejected", "Rejected: genuine trials that were rejected at the threshold of the pooled EER.",
		func(e metric.Errors) metric.Share { return e.Rejected }},
	{"Accepted as another", "Accepted as another: these tests, accepted as another user at that threshold.",
		func(e metric.Errors) metric.Share { return e.Accepted }},
	{"Impersonated", "Impersonated: other users' tests, accepted as this user at that threshold.",
		func(e metric.Errors) metric.Share { return e.Impersonated }},
	{"Attacks accepted", "Attacks accepted: attacks of any kind, accepted at that threshold.",
		func(e metric.Errors) metric.Share { return e.Attacked }},
}

// addErrors gives a table, which has a row for each of the errors, a column for each kind.
func addErrors(t *table.Table, rows []metric.Errors) {
	for _, kind := range errorKinds {
		if !slices.ContainsFunc(rows, func(e metric.Errors) bool { return kind.share(e).Trials > 0 }) {
			continue
		}
		column := table.Column{Head: kind.head + " (%)", Kind: table.Shares, Note: kind.note}
		t.AddColumn(column, func(row int) table.Cell {
			share := kind.share(rows[row])
			counts := [2]string{amount(share.Errors), amount(share.Trials)}
			return table.Cell{Value: percent(share.Rate()), Aside: counts}
		})
	}
}

func (a *analysis) errorsBy(label, noun string, rows []metric.Errors) *exhibit {
	if len(rows) < 2 {
		return nil
	}
	key := table.Column{Head: capitalised(noun), Field: capitalised(label)}
	t := a.detailTable("Errors by "+noun, "", metric.EER, 1, key)
	for _, row := range rows {
		t.Add(words(row.Name))
	}
	addErrors(t, rows)
	if slices.ContainsFunc(rows, func(e metric.Errors) bool { return e.EER >= 0 }) {
		t.AddColumn(numbers("Own EER (%)")[0], func(row int) table.Cell { return words(percent(rows[row].EER)) })
	}
	return tabled("errors-by-"+label, t)
}

func (r *report) breakdowns(all []study.Breakdown) []*exhibit {
	return slice.Map(slice.Distinct(r.Options.By), func(label string) *exhibit { return r.breakdown(label, all) })
}

// breakdown is the table of a label of metrics.by, for every point.
func (r *report) breakdown(label string, all []study.Breakdown) *exhibit {
	t := r.pointTable("Results by "+label, texts(capitalised(label))...)
	t.Keys++
	t.Note = intervalNote + " Accuracy and EER are those of that row's tests alone."
	var points []int
	var values []study.LabelValue
	for _, breakdown := range all {
		if breakdown.Label != label {
			continue
		}
		for _, value := range breakdown.Values {
			t.Add(r.pointCells(breakdown.Point, words(cmp.Or(value.Name, "(none)")))...)
			points, values = append(points, breakdown.Point), append(values, value)
		}
	}
	for _, name := range []string{metric.Accuracy, metric.EER} {
		estimates := slice.Map(values, func(value study.LabelValue) metric.Estimate {
			return study.Find(metric.Summary{Estimates: value.Estimates}, name)
		})
		if slices.ContainsFunc(estimates, func(e metric.Estimate) bool { return e.Trials > 0 }) {
			t.AddColumn(table.Column{Head: head(name), Kind: table.Intervals}, func(row int) table.Cell {
				return r.withOptimism(measured(estimates[row]), name, points[row])
			})
		}
	}
	addErrors(t, slice.Map(values, func(value study.LabelValue) metric.Errors { return value.Errors }))
	return tabled("by-"+label, t)
}

// folds gives, among others, the accuracy for each choice of training sessions.
func (a *analysis) folds() *exhibit {
	metrics := a.headlineMetrics()
	t := a.pointTable("Results by fold", table.Column{Head: "Fold"})
	t.Keys, t.Note = t.Keys+1, intervalNote
	for _, name := range metrics {
		t.Columns = append(t.Columns, table.Column{Head: head(name), Kind: table.Intervals})
	}
	for point, folds := range a.Folds {
		for _, fold := range folds {
			cells := []table.Cell{words(fold.Name)}
			for _, name := range metrics {
				cells = append(cells, a.withOptimism(measured(study.Find(fold.Summary, name)), name, point))
			}
			t.Add(a.pointCells(point, cells...)...)
		}
	}
	return tabled("folds", t)
}
