package report

import (
	"cmp"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func (r *report) errors() []*exhibit {
	worstFirst := func(p, q metric.Errors) int {
		return cmp.Or(cmp.Compare(q.Misidentified.Rate(), p.Misidentified.Rate()), cmp.Compare(q.EER, p.EER))
	}
	users := slices.SortedStableFunc(slices.Values(r.users), worstFirst)
	return append(r.breakdowns(r.labels),
		r.subsetTable("Results by fold", "Fold", r.folds, r.headlineMetrics()).exhibit("folds"),
		r.errorsBy("session", r.sessionWord(), r.sessions), r.errorsBy("user", "user", users), r.failureList())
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

// addErrors gives a table a column for each kind of error.
func addErrors[T any](t *listing[T], of func(T) metric.Errors) {
	for _, kind := range errorKinds {
		t.addIfAny(table.Column{Head: kind.head + " (%)", Kind: table.Shares, Note: kind.note}, func(row T) table.Cell {
			share := kind.share(of(row))
			counts := [2]string{amount(share.Errors), amount(share.Trials)}
			return table.Cell{Value: percent(share.Rate()), Aside: counts}
		})
	}
}

func (r *report) errorsBy(label, noun string, rows []metric.Errors) *exhibit {
	if len(rows) < 2 {
		return nil
	}
	t := listDetail(r, "Errors by "+noun, metric.EER, rows)
	t.add(table.Column{Head: capitalised(noun), Field: capitalised(label), Key: true},
		func(e metric.Errors) table.Cell { return words(e.Name) })
	addErrors(t, func(e metric.Errors) metric.Errors { return e })
	t.text(numbers("Own EER (%)"), func(e metric.Errors) string { return percent(e.EER) })
	return t.exhibit("errors-by-" + label)
}

// breakdowns has a table for each label of metrics.by.
func (r *report) breakdowns(all []study.Subset) (tables []*exhibit) {
	for _, rows := range slice.GroupBy(all, func(s study.Subset) string { return s.Label }) {
		label := rows[0].Label
		t := r.subsetTable("Results by "+label, capitalised(label), rows, []string{metric.Accuracy, metric.EER})
		t.Note = "Accuracy and EER are those of that row's tests alone."
		addErrors(t, func(s study.Subset) metric.Errors { return s.Errors })
		tables = append(tables, t.exhibit("by-"+label))
	}
	return tables
}

func (r *report) subsetTable(title, heading string, rows []study.Subset, metrics []string) *listing[study.Subset] {
	t := listByPoint(r, title, rows, func(s study.Subset) int { return s.Point })
	t.text(keys(heading), func(s study.Subset) string { return cmp.Or(s.Name, "(none)") })
	for _, name := range metrics {
		t.addIfAny(intervals(head(name)), func(s study.Subset) table.Cell {
			return r.withOptimism(measured(study.Find(s.Summary, name)), name, s.Point)
		})
	}
	return t
}
