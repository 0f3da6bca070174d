package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// byLabel is the table of one label of metrics.by.
func (r *report) byLabel(b study.Breakdown) *exhibit {
	t := r.subsetTable("Results by "+b.Label, capitalised(b.Label), b.Subsets, []string{metric.Accuracy, metric.EER})
	t.Note = "Accuracy and EER are those of that row's tests alone."
	if b.IsLag {
		t.Note += " The lag is the number of sessions from the last training session to the test. " +
			"Tests that came before it are left out."
	}
	addErrors(t, func(s study.Subset) metric.Errors { return s.Errors })
	return t.exhibit("by-" + b.Label)
}

// breakdown has all that the page shows of one label.
func (r *report) breakdown(b study.Breakdown) []*exhibit {
	if b.IsLag {
		return []*exhibit{r.byLabel(b), r.trend(b), r.lagFigure(b)}
	}
	return []*exhibit{r.byLabel(b), r.groups(b), r.groupDifferences(b)}
}

func (r *report) groups(b study.Breakdown) *exhibit {
	rows := slice.Filter(b.Subsets, func(s study.Subset) bool { return s.Users > 0 })
	t := r.subsetTable("Impostors by "+b.Label, capitalised(b.Label), rows, nil)
	t.Note = "The FAR of a group's models at the threshold of the pooled EER, " +
		"with impostors of the same group and of the other groups."
	t.text(numbers("Users"), func(s study.Subset) string { return strconv.Itoa(s.Users) })
	t.addIfAny(intervals("FAR, same group (%)"), func(s study.Subset) table.Cell {
		return r.withOptimism(measured(s.Within), metric.EER, s.Point)
	})
	t.addIfAny(intervals("FAR, other groups (%)"), func(s study.Subset) table.Cell {
		return r.withOptimism(measured(s.Across), metric.EER, s.Point)
	})
	return t.exhibit("impostors-by-" + b.Label)
}

func (r *report) groupDifferences(b study.Breakdown) *exhibit {
	t := listByPoint(r, "Differences by "+b.Label, b.Contrasts, func(c study.Contrast) int { return c.Point })
	t.text(keys(capitalised(b.Label)), func(c study.Contrast) string { return c.Of })
	t.text(keys("Compared with"), func(c study.Contrast) string { return c.Less })
	r.addContrasts(t, "Difference (% points)")
	return t.exhibit("differences-by-" + b.Label)
}

func (r *report) trend(b study.Breakdown) *exhibit {
	t := listByPoint(r, "Trend with the lag", b.Contrasts, func(c study.Contrast) int { return c.Point })
	t.Note = "The slope of a straight line through the tests of the same models. It is tested against the variation " +
		"between users and between sessions. With too few sessions, its interval allows only for the users."
	r.addContrasts(t, "Change per session (% points)")
	return t.exhibit("trend")
}

func (r *report) addContrasts(t *listing[study.Contrast], heading string) {
	t.text(keys("Metric"), func(c study.Contrast) string { return metric.Title(c.Name) })
	t.add(intervals(heading), func(c study.Contrast) table.Cell {
		return r.withOptimism(measured(c.Estimate), c.Name, c.Point)
	})
	t.text(beside("p", "The p-values are corrected for the number of rows, and the intervals are not."),
		func(c study.Contrast) string { return pValue(c.P) })
	t.text(table.Column{Head: "Finding", Tied: true}, func(c study.Contrast) string {
		switch {
		case math.IsNaN(c.P):
			return "too few sessions"
		case c.P >= 0.05:
			return "not significant"
		case c.Value > 0:
			return "higher"
		}
		return "lower"
	})
}

// lagFigure draws the metric of the trend.
func (r *report) lagFigure(b study.Breakdown) *exhibit {
	if len(b.Contrasts) == 0 {
		return nil
	}
	name := b.Contrasts[0].Name
	lines, most := make([]chart.Series, len(r.Points)), 0
	for _, s := range b.Subsets {
		if e, found := s.Summary.Find(name); found {
			lag, _ := strconv.Atoi(s.Name)
			line := &lines[s.Point]
			line.Add(float64(lag), 100*e.Value)
			line.Bars, most = append(line.Bars, [2]float64{100 * e.Low, 100 * e.High}), max(most, lag)
			line.Shift.X = dodge(s.Point, len(lines))
		}
	}
	x := numbering(capitalised(r.sessionWord())+"s since training", most)
	caption := "The " + inSentence(name) + " of the tests at each lag, with 95 % confidence intervals."
	return r.overlay(&exhibit{Name: study.Lag, Title: "Ageing", Caption: caption}, name,
		x, chart.Axis{Label: head(name), FromZero: true}, chart.Dotted, lines)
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
