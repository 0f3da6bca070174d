package report

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
)

// dropout is a way in which a take or a user drops out.
type dropout struct {
	head, meaning string
	of            func(study.Point) []string
}

var dropouts = []dropout{
	{"Failures to acquire", "these takes were left out of training, and as tests they count as errors",
		func(p study.Point) []string { return p.NotAcquired }},
	{"Failures to enrol", "these users had too few usable training takes, so their tests count as errors",
		func(p study.Point) []string { return p.NotEnrolled }},
	{"Left out of a fold", "these users lack the fold's training or test sessions",
		func(p study.Point) []string { return p.Absent }},
	{"Leaks dropped", "these tests repeat a training take, so they were left out",
		func(p study.Point) []string { return p.Leaks }},
}

// failures counts the dropouts of the points that had any, and what their classifiers counted.
func (r *report) failures() *exhibit {
	t := r.listPoints(classifier.CountsTitle, slice.Filter(r.order, r.hasFailures))
	for _, dropout := range dropouts {
		if slices.ContainsFunc(r.Points, func(p study.Point) bool { return len(dropout.of(p)) > 0 }) {
			t.Title = "Failures"
			t.text(beside(dropout.head, dropout.head+": "+dropout.meaning+"."),
				func(point int) string { return strconv.Itoa(len(dropout.of(r.Points[point]))) })
		}
	}
	if first := slices.IndexFunc(r.Points, func(p study.Point) bool { return p.Counts() != nil }); first >= 0 {
		for i, count := range r.Points[first].Counts() {
			column := beside(count.Head, count.Note)
			column.Field = count.Field
			t.text(column, func(point int) string {
				if counts := r.Points[point].Counts(); counts != nil {
					return strconv.Itoa(counts[i].Value)
				}
				return ""
			})
		}
	}
	return t.exhibit("failures")
}

func (r *report) hasFailures(point int) bool {
	p := r.Points[point]
	return p.Counts() != nil || slices.ContainsFunc(dropouts, func(d dropout) bool { return len(d.of(p)) > 0 })
}

// failureList names every take and user that dropped out.
func (r *report) failureList() *exhibit {
	if r.Layout.Pseudonyms {
		return nil
	}
	type row struct{ name, kind string }
	var rows []row
	at := map[row][]string{}
	for _, dropout := range dropouts {
		for i, point := range r.Points {
			for _, name := range dropout.of(point) {
				d := row{name, strings.ToLower(dropout.head)}
				rows, at[d] = append(rows, d), append(at[d], r.name(i))
			}
		}
	}
	t := list(r, "Takes and users that could not be used", slice.Distinct(rows))
	t.text(keys("Take or user"), func(d row) string { return d.name })
	t.text(table.Column{Head: "Counted under"}, func(d row) string { return d.kind })
	if len(r.Points) > 1 {
		t.text(table.Column{Head: "At"}, func(d row) string {
			if len(at[d]) >= len(r.Points) {
				return "every point"
			}
			return wording.Listed(at[d], 2)
		})
	}
	return t.exhibit("dropped")
}

// pruning has one row for the whole sweep.
func (r *report) pruning() *exhibit {
	checked, agreed, worst := r.ShortcutAudit()
	if checked == 0 {
		return nil
	}
	t := list(r, "Pruned search against exact search", []int{checked})
	t.text(numbers("Tests scored both ways"), strconv.Itoa)
	t.text(numbers("Same winner"), func(int) string { return strconv.Itoa(agreed) })
	t.text(numbers("Agreement (%)"), func(int) string { return percent(float64(agreed) / float64(checked)) })
	if len(r.Points) > 1 {
		t.text(numbers("At the worst point (%)"), func(int) string { return percent(worst) })
	}
	return t.exhibit("pruning")
}
