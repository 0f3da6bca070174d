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

// dropouts are the ways in which a take or a user drops out.
var dropouts = []struct {
	head, meaning string
	of            func(study.Point) []string
}{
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
	var columns []column
	title := classifier.CountsTitle
	for _, dropout := range dropouts {
		if r.distinct(dropout.of) != nil {
			c := r.numberColumn(dropout.head, func(p study.Point) string { return strconv.Itoa(len(dropout.of(p))) })
			c.Note = dropout.head + ": " + dropout.meaning + "."
			columns, title = append(columns, c), "Failures"
		}
	}
	t := r.everyPoint(title, append(columns, r.countColumns()...))
	t.Rows = slices.DeleteFunc(t.Rows, func(row []table.Cell) bool {
		return !slices.ContainsFunc(row[t.Keys:], func(c table.Cell) bool { return c.Value != "0" && c.Value != "" })
	})
	return tabled("failures", t)
}

// countColumns have what the classifiers counted in their models. They are empty for a point that counted nothing.
func (r *report) countColumns() (columns []column) {
	counted := slices.IndexFunc(r.Points, func(p study.Point) bool { return p.Counts() != nil })
	if counted < 0 {
		return nil
	}
	for i, count := range r.Points[counted].Counts() {
		c := r.numberColumn(count.Head, func(p study.Point) string {
			if p.Counts() == nil {
				return ""
			}
			return strconv.Itoa(p.Counts()[i].Value)
		})
		c.Field, c.Note = count.Field, count.Note
		columns = append(columns, c)
	}
	return columns
}

// distinct is what any point lists, each once.
func (r *report) distinct(of func(study.Point) []string) []string {
	return slice.Distinct(slices.Concat(slice.Map(r.Points, of)...))
}

// failureList names every take and user that dropped out.
func (r *report) failureList() *exhibit {
	t := r.newTable("Takes and users that could not be used", 1, texts("Take or user", "Counted under", "At")...)
	for _, dropout := range dropouts {
		at := map[string][]string{}
		for i, point := range r.Points {
			for _, name := range dropout.of(point) {
				at[name] = append(at[name], r.name(i))
			}
		}
		for _, name := range r.distinct(dropout.of) {
			where := wording.Listed(at[name], 2)
			if len(at[name]) >= len(r.Points) {
				where = "every point"
			}
			t.Add(words(name), words(strings.ToLower(dropout.head)), words(where))
		}
	}
	if len(r.Points) == 1 {
		t.Drop(2)
	}
	return tabled("dropped", t)
}

// pruning has one row for the whole sweep.
func (r *report) pruning() *exhibit {
	t := r.newTable("Pruned search against exact search", 0,
		numbers("Tests scored both ways", "Same winner", "Agreement (%)", "At the worst point (%)")...)
	if checked, agreed, worst := r.ShortcutAudit(); checked > 0 {
		t.Add(whole(checked), whole(agreed), words(percent(float64(agreed)/float64(checked))), words(percent(worst)))
	}
	if len(r.Points) == 1 {
		t.Drop(3)
	}
	return tabled("pruning", t)
}
