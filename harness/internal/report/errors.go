package report

import (
	"cmp"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/table"
	"earmark/harness/metric"
)

func (r *report) errors() []*exhibit {
	worstFirst := func(p, q metric.Errors) int {
		return cmp.Or(cmp.Compare(q.Misidentified.Rate(), p.Misidentified.Rate()), cmp.Compare(q.EER, p.EER))
	}
	users := slices.SortedStableFunc(slices.Values(r.users), worstFirst)
	return append(slices.Concat(slice.Map(r.labels, r.breakdown)...),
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
