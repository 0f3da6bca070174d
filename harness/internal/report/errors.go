package report

import (
	"cmp"
	"slices"
	"strings"

	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func (a *analysis) errorSection() section {
	s := section{ID: "errors", Title: "Where the errors lie"}
	worstFirst := func(p, q metric.Errors) int {
		return cmp.Or(cmp.Compare(q.Misidentified.Rate(), p.Misidentified.Rate()), cmp.Compare(q.EER, p.EER))
	}
	users := slices.SortedStableFunc(slices.Values(a.Users), worstFirst)
	s.add(a.folds(), a.errorsBy("Session", "errors-by-session", a.Sessions),
		a.errorsBy("User", "errors-by-user", users), a.failureList())
	return s
}

// errorKinds are the columns of a table of errors. Those without trials are left out.
var errorKinds = []struct {
	head, note string
	share      func(metric.Errors) metric.Share
}{
	{"Misidentified", "Misidentified: tests that the right model did not win, counted in each of their folds.",
		func(e metric.Errors) metric.Share { return e.Misidentified }},
	{"Rejected", "Rejected: true claims that failed at the threshold of the pooled EER.",
		func(e metric.Errors) metric.Share { return e.Rejected }},
	{"Accepted as another", "Accepted as another: claims to be someone else that passed it.",
		func(e metric.Errors) metric.Share { return e.Accepted }},
	{"Impersonated", "Impersonated: others' claims to be this user that passed it.",
		func(e metric.Errors) metric.Share { return e.Impersonated }},
}

func (a *analysis) errorsBy(what, file string, rows []metric.Errors) *exhibit {
	if len(rows) < 2 {
		return nil
	}
	var notes []string
	columns, cells := []table.Column{{Head: what}}, make([][]table.Cell, len(rows))
	for _, kind := range errorKinds {
		if !slices.ContainsFunc(rows, func(e metric.Errors) bool { return kind.share(e).Trials > 0 }) {
			continue
		}
		notes = append(notes, kind.note)
		columns = append(columns, table.Column{Head: kind.head + " (%)", Kind: table.Shares})
		for i, row := range rows {
			share := kind.share(row)
			counts := [2]string{amount(share.Errors), amount(share.Trials)}
			cells[i] = append(cells[i], table.Cell{Value: percent(share.Rate()), Aside: counts})
		}
	}
	if slices.ContainsFunc(rows, func(e metric.Errors) bool { return e.EER >= 0 }) {
		columns = append(columns, numbers("Own EER (%)")...)
		for i, row := range rows {
			cells[i] = append(cells[i], words(percent(row.EER)))
		}
	}
	t := a.detailTable("Errors by "+strings.ToLower(what), strings.Join(notes, " "), 1, columns...)
	for i, row := range rows {
		t.Add(slices.Insert(cells[i], 0, words(row.Name))...)
	}
	return tabled(file, t)
}

// folds gives, among others, the accuracy for each choice of training sessions.
func (a *analysis) folds() *exhibit {
	metrics := a.headlineMetrics()
	t := a.pointTable("Results by fold", table.Column{Head: "Fold"})
	t.Keys, t.Note = t.Keys+1, intervalNote
	for _, name := range metrics {
		t.Columns = append(t.Columns, table.Column{Head: head(name), Kind: table.Intervals})
	}
	for _, c := range a.Curves {
		for _, fold := range c.Folds {
			cells := []table.Cell{words(fold.Name)}
			for _, name := range metrics {
				cells = append(cells, measured(study.Find(fold.Summary, name)))
			}
			t.Add(a.pointCells(c.Point, cells...)...)
		}
	}
	return tabled("folds", t)
}
