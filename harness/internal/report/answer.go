package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

const deviationNote = "SD is the standard deviation over users, in percentage points."

// answer is the top of the page. A sweep has its further metrics beside its figure.
func (r *report) answer() []*exhibit {
	tables := []*exhibit{
		r.headline(), r.published(), r.comparisons(), r.shortestLengths(), r.choices(), r.failures(), r.pruning(),
	}
	if len(r.Points) == 1 {
		tables = append(tables, r.furtherMetrics(everyMetric))
	}
	return tables
}

// addMetric adds a metric's column and, for a mean over users, that of its SD.
func (r *report) addMetric(t *listing[int], name string) {
	fine := !slices.ContainsFunc(r.Points, func(p study.Point) bool { // narrow intervals earn another digit
		e := study.Find(p.Summary, name)
		return e.High-e.Low > narrowInterval
	})
	column := intervals(head(name))
	column.Tied = name == metric.HeldOutFRR
	if isAttackRate(name) {
		column.Note = "An attack rate is the share of those attacks that are accepted at the threshold of the EER."
	}
	if strings.HasPrefix(name, metric.FARAtTAR) && slices.Contains(r.metrics(), metric.OpenSetEER) {
		column.Note = "Where there is an open-set EER, the FAR at a TAR is read off the open-set curve too."
	}
	t.add(column, func(p int) table.Cell { return r.withOptimism(estimateCell(r.estimate(p, name), fine), name, p) })
	t.text(beside(metric.Title(name)+" SD", deviationNote), func(p int) string { return r.deviation(p, name) })
}

func (r *report) deviation(point int, name string) string {
	if e, found := r.Points[point].Summary.Find(name); found && metric.IsMeanOverUsers(name) {
		return percent(e.SD)
	}
	return ""
}

func (r *report) headline() *exhibit {
	t, metrics := r.listPoints("Main results", r.order), r.headlineMetrics()
	if r.Layout.Leaderboard && len(r.Points) > 1 {
		t.Title = "Leaderboard, by " + inSentence(r.Metric)
		t.text(numbers("Rank"), r.rank)
	}
	for _, name := range metrics {
		r.addMetric(t, name)
	}
	if slices.Contains(metrics, metric.Accuracy) {
		column := numbers("Enrolled")
		column.Note = "Enrolled is the number of users among whom each test is identified."
		if slices.ContainsFunc(r.Points, func(p study.Point) bool { return math.Mod(p.Summary.Enrolled, 1) > 0 }) {
			column.Note += " Where it differs between tests, as between groups of user_folds, it is the mean."
		}
		t.text(column, func(p int) string { return amount(cmp.Or(r.Points[p].Summary.Enrolled, math.NaN())) })
		t.text(beside("Chance (%)", ""), func(p int) string { return percent(chance(r.Points[p])) })
	}
	r.addControls(t)
	return t.exhibit("headline")
}

func (r *report) addControls(t *listing[int]) {
	control := beside("Control accuracy (%)",
		"The control identifies users by the sound level and duration of a take alone.")
	quiet := beside("Quiet control accuracy (%)",
		"The quiet control uses only the background noise in the pauses of the uncut take.")
	control.Field, quiet.Field = "Control (%)", "Quiet control (%)"
	t.text(control, func(point int) string { return percent(valueOf(r.Points[point].Control)) })
	t.addIfAny(quiet, func(point int) table.Cell {
		cell := words(percent(valueOf(r.Points[point].QuietControl)))
		if r.Points[point].RoomsDiffer() { // here, nobody can quote the accuracy without seeing the warning
			cell.Marks = []table.Mark{roomsMark}
		}
		return cell
	})
}

// rank is shared by points that tie.
func (r *report) rank(point int) string {
	value := r.estimate(point, r.Metric).Value
	first := slices.IndexFunc(r.order, func(p int) bool { return p == point || r.estimate(p, r.Metric).Value == value })
	return strconv.Itoa(first + 1)
}

func isAttackRate(name string) bool { return strings.HasPrefix(name, metric.AttackRate) }

func chance(p study.Point) float64 { return cmp.Or(p.Summary.Chance, math.NaN()) }

func valueOf(estimate *metric.Estimate) float64 {
	if estimate == nil {
		return math.NaN()
	}
	return estimate.Value
}

func everyMetric(string) bool { return true }

// isAskedFor reports whether the experiment changes a setting that only this metric has.
func (r *report) isAskedFor(name string) bool {
	given, usual := r.Options, metric.Defaults()
	switch {
	case strings.HasPrefix(name, metric.FRRAtFAR):
		return !slices.Equal(given.FAR, usual.FAR)
	case strings.HasPrefix(name, metric.FARAtTAR):
		return !slices.Equal(given.TAR, usual.TAR)
	case strings.HasPrefix(name, metric.AccuracyAt):
		return true
	case strings.HasPrefix(name, metric.Rank):
		return !slices.Equal(given.Ranks, usual.Ranks)
	case name == metric.HeldOutFAR || name == metric.HeldOutFRR:
		return given.HeldOutFAR != usual.HeldOutFAR
	}
	return name == metric.MinDCF && (given.Prior != usual.Prior ||
		given.FalseRejectCost != usual.FalseRejectCost || given.FalseAcceptCost != usual.FalseAcceptCost)
}

// furtherMetrics has a row for each point or, where there is only one, for each metric.
func (r *report) furtherMetrics(wanted func(name string) bool) *exhibit {
	const heading = "Further results"
	headline := r.headlineMetrics()
	names := slices.DeleteFunc(r.metrics(), func(name string) bool {
		return slices.Contains(headline, name) || !wanted(name)
	})
	if len(r.Points) > 1 {
		t := r.listPoints(heading, r.order)
		for _, name := range names {
			r.addMetric(t, name)
		}
		return t.exhibit("further")
	}
	t := list(r, heading, names)
	t.add(keys("Metric"), func(name string) table.Cell { return words(head(name), r.findingMarks(name, 0)...) })
	t.add(intervals("Value"), func(name string) table.Cell { return measured(r.estimate(0, name)) })
	t.text(beside("SD", deviationNote), func(name string) string { return r.deviation(0, name) })
	t.text(numbers("Trials"), func(name string) string { return strconv.Itoa(r.estimate(0, name).Trials) })
	return t.exhibit("further")
}

func (r *report) published() *exhibit {
	type row = study.Published
	t := listByPoint(r, "Published results", r.Published, func(p row) int { return p.Point })
	judged := !r.Simulated() && slices.ContainsFunc(r.Published, func(p row) bool { return p.Verdict != "" })
	if slices.ContainsFunc(r.Published, func(p row) bool { return p.Fold != "" }) {
		t.text(keys("Fold"), r.foldName)
	}
	t.text(keys("Metric"), func(p row) string { return head(p.Measured.Name) })
	t.text(numbers("Published"), func(p row) string { return asPublished(p.Measured.Name, p.Value) })
	switch {
	case judged:
		t.text(numbers("Tolerance"), func(p row) string { return asPublished(p.Measured.Name, p.Tolerance) })
	case r.Simulated():
		t.Note = "The published results are for reference only: simulated data cannot reproduce them."
	default:
		t.Note = "The published results are for reference only: the data is not declared to be the same."
	}
	t.add(table.Column{Head: "Measured", Kind: table.Intervals}, func(p row) table.Cell {
		return r.withOptimism(estimateCell(p.Measured, judged), p.Measured.Name, p.Point)
	})
	t.text(table.Column{Head: "Verdict"}, func(p row) string {
		if !judged {
			return "for reference"
		}
		return string(p.Verdict)
	})
	if r.Source != "" {
		t.Note = strings.TrimSpace(t.Note + " Source: " + strings.TrimSuffix(r.Source, ".") + ".")
	}
	return t.exhibit("published")
}

func (r *report) foldName(p study.Published) string {
	for _, t := range r.Points[p.Point].Scores.Tables {
		if p.Fold != "" && t.Split == p.Fold {
			return t.SplitName
		}
	}
	return cmp.Or(p.Fold, "all")
}

// asPublished keeps every digit that a paper gave.
func asPublished(name string, value float64) string {
	text := strings.TrimRight(fixed(inUnits(name, value), 6), "0")
	if strings.HasSuffix(text, ".") {
		text += "0"
	}
	return text
}

func (r *report) choices() *exhibit {
	t := list(r, "What select chose", r.Choices)
	t.Note = "The settings for each group of users were chosen on the trials of the other groups."
	t.text(keys("Point"), func(c study.Choice) string { return r.name(c.Point) })
	t.text(numbers("Group of users"), func(c study.Choice) string { return strconv.Itoa(c.Group + 1) })
	t.text(table.Column{Head: "Choice"}, func(c study.Choice) string {
		selected := func(a axis) bool { return r.Points[c.Point].Values[a.column] == study.Selected }
		return r.nameOn(slice.Filter(r.axes, selected), c.Chosen, true)
	})
	return t.exhibit("choices")
}
