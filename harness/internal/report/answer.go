package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

const (
	intervalNote  = "Brackets hold 95 % confidence intervals."
	deviationNote = "SD is the standard deviation over users, in percentage points."
)

// answer is the top of the page. A sweep has its further metrics beside its figure.
func (r *report) answer() []*exhibit {
	var s section
	s.add(r.headline(), r.published(), r.comparisons(), r.choices(), r.failures(), r.pruning())
	if len(r.Points) == 1 {
		s.add(r.furtherMetrics(everyMetric))
	}
	return s.Exhibits
}

// column is a table's column with the source of its cells.
type column struct {
	table.Column
	cell func(point int) table.Cell
}

// metricColumns is a metric's column and, for a mean over users, that of its SD.
func (r *report) metricColumns(name string) []column {
	fine := !slices.ContainsFunc(r.Points, func(p study.Point) bool { // narrow intervals earn another digit
		e := study.Find(p.Summary, name)
		return e.High-e.Low > narrowInterval
	})
	columns := []column{{
		table.Column{Head: head(name), Kind: table.Intervals, Tied: name == metric.HeldOutFRR, Note: intervalNote},
		func(point int) table.Cell {
			return r.withOptimism(estimateCell(r.estimate(point, name), fine), name, point)
		},
	}}
	if isAttackRate(name) {
		columns[0].Note = "An attack rate is the share of those attacks that are accepted at the threshold of the EER."
	}
	if metric.IsMeanOverUsers(name) {
		deviation := func(p study.Point) float64 { return study.Find(p.Summary, name).SD }
		columns = append(columns, r.rateColumn(metric.Title(name)+" SD", deviation))
		columns[1].Note = deviationNote
	}
	return columns
}

func (r *report) numberColumn(heading string, value func(study.Point) string) column {
	return column{table.Column{Head: heading, Kind: table.Numbers, Tied: true},
		func(point int) table.Cell { return words(value(r.Points[point])) }}
}

func (r *report) rateColumn(heading string, rate func(study.Point) float64) column {
	return r.numberColumn(heading, func(p study.Point) string { return percent(rate(p)) })
}

// everyPoint makes a table with a row for each point.
func (r *report) everyPoint(title string, columns []column) *table.Table {
	t := r.pointTable(title)
	for _, c := range columns {
		t.Columns = append(t.Columns, c.Column)
	}
	for _, point := range r.order {
		var cells []table.Cell
		for _, c := range columns {
			cells = append(cells, c.cell(point))
		}
		if cells != nil {
			t.Add(r.pointCells(point, cells...)...)
		}
	}
	return t
}

func (r *report) headline() *exhibit {
	var columns []column
	metrics, title := r.headlineMetrics(), "Main results"
	ranked := r.Layout.Leaderboard && len(r.Points) > 1
	if ranked {
		title = "Leaderboard, by " + inSentence(r.Metric)
		columns = append(columns, column{numbers("Rank")[0], r.rank})
	}
	for _, name := range metrics {
		columns = append(columns, r.metricColumns(name)...)
	}
	ranking := len(columns)
	if slices.Contains(metrics, metric.Accuracy) {
		first := r.numberColumn("Enrolled", enrolled)
		first.Tied, first.Note = false, "Enrolled is the number of users among whom each test is identified."
		columns = append(columns, first, r.rateColumn("Chance (%)", chance))
	}
	t := r.everyPoint(title, append(columns, r.controlColumns()...))
	if ranked && len(t.Rows) > 0 {
		t.MoveConstantsToNote(t.Keys + ranking)
	}
	return tabled("headline", t)
}

func (r *report) controlColumns() (columns []column) {
	if slices.ContainsFunc(r.Points, func(p study.Point) bool { return p.Control != nil }) {
		c := r.rateColumn("Control accuracy (%)", func(p study.Point) float64 { return valueOf(p.Control) })
		c.Field, c.Note = "Control (%)", "The control identifies users by the sound level and duration of a take alone."
		columns = append(columns, c)
	}
	if slices.ContainsFunc(r.Points, func(p study.Point) bool { return p.QuietControl != nil }) {
		columns = append(columns, column{table.Column{
			Head: "Quiet control accuracy (%)", Field: "Quiet control (%)", Kind: table.Numbers, Tied: true,
			Note: "The quiet control uses only the background noise in the pauses of the uncut take.",
		}, r.quietCell})
	}
	return columns
}

// quietCell puts the warning about rooms where nobody can quote the accuracy without seeing it.
func (r *report) quietCell(point int) table.Cell {
	cell := words(percent(valueOf(r.Points[point].QuietControl)))
	if r.Points[point].RoomsDiffer() {
		cell.Marks = []table.Mark{roomsMark}
	}
	return cell
}

// rank is shared by points that tie.
func (r *report) rank(point int) table.Cell {
	value := r.estimate(point, r.Metric).Value
	first := slices.IndexFunc(r.order, func(p int) bool { return p == point || r.estimate(p, r.Metric).Value == value })
	return whole(first + 1)
}

func isAttackRate(name string) bool { return strings.HasPrefix(name, metric.AttackRate) }

func enrolled(p study.Point) string {
	if p.Summary.Enrolled == 0 {
		return ""
	}
	return amount(p.Summary.Enrolled)
}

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
		return slices.Contains(headline, name) || r.isTrivialRank(name) || !wanted(name)
	})
	if len(r.Points) > 1 {
		var columns []column
		for _, name := range names {
			columns = append(columns, r.metricColumns(name)...)
		}
		return tabled("further", r.everyPoint(heading, columns))
	}
	t := r.newTable(heading, 1, table.Column{Head: "Metric"},
		table.Column{Head: "Value", Kind: table.Intervals},
		table.Column{Head: "SD", Kind: table.Numbers, Note: deviationNote},
		table.Column{Head: "Trials", Kind: table.Numbers})
	for _, name := range names {
		estimate := r.estimate(0, name)
		deviation := ""
		if metric.IsMeanOverUsers(name) {
			deviation = percent(estimate.SD)
		}
		t.Add(words(head(name), r.findingMarks(name, 0)...), measured(estimate), words(deviation),
			whole(estimate.Trials))
	}
	if !slices.ContainsFunc(names, metric.IsMeanOverUsers) {
		t.Drop(2)
	}
	return tabled("further", t)
}

// isTrivialRank reports whether a rank takes in more than half of the users, so that even guessing does well.
func (r *report) isTrivialRank(name string) bool {
	rank, err := strconv.Atoi(strings.TrimPrefix(name, metric.Rank))
	hasMoreUsers := func(p study.Point) bool { return p.Summary.Enrolled >= float64(2*rank) }
	return err == nil && !r.isAskedFor(name) && !slices.ContainsFunc(r.Points, hasMoreUsers)
}

func (r *report) published() *exhibit {
	t := r.pointTable("Published results", table.Column{Head: "Fold"}, table.Column{Head: "Metric"},
		table.Column{Head: "Published", Kind: table.Numbers}, table.Column{Head: "Tolerance", Kind: table.Numbers},
		table.Column{Head: "Measured", Kind: table.Intervals}, table.Column{Head: "Verdict"})
	t.Keys += 2
	verdicts := map[study.Verdict]int{}
	for _, p := range r.Published {
		if r.Simulated() {
			p.Verdict = ""
		}
		verdicts[p.Verdict]++
		name := p.Measured.Name
		t.Add(r.pointCells(p.Point, words(r.foldName(p)), words(head(name)),
			words(asPublished(name, p.Value)), words(asPublished(name, p.Tolerance)),
			r.withOptimism(estimateCell(p.Measured, p.Verdict != ""), name, p.Point),
			words(cmp.Or(string(p.Verdict), "for reference")))...)
	}
	if verdicts[""] == len(r.Published) { // a tolerance means nothing without a verdict
		t.Drop(t.Keys + 1)
	}
	if !slices.ContainsFunc(r.Published, func(p study.Published) bool { return p.Fold != "" }) {
		t.Drop(len(r.Keys))
	}
	if r.Source != "" {
		t.Note = "Source: " + strings.TrimSuffix(r.Source, ".") + "."
	}
	return tabled("published", t, r.verdictWords(verdicts[study.Agrees], verdicts[study.Differs]))
}

func (r *report) foldName(p study.Published) string {
	if p.Fold == "" {
		return "all"
	}
	for _, t := range r.Points[p.Point].Scores.Tables {
		if t.Split == p.Fold {
			return t.SplitName
		}
	}
	return p.Fold
}

// asPublished keeps every digit that a paper gave.
func asPublished(name string, value float64) string {
	text := strings.TrimRight(fixed(inUnits(name, value), 6), "0")
	if strings.HasSuffix(text, ".") {
		text += "0"
	}
	return text
}

func (r *report) verdictWords(agree, differ int) string {
	switch {
	case r.Simulated():
		return "The published results are for reference only: simulated data cannot reproduce them."
	case agree+differ == 0:
		return "The published results are for reference only: the data is not declared to be the same."
	case differ == 0:
		return "Every measured value agrees with the published one, within its tolerance."
	}
	return fmt.Sprintf("The measurement differs from the published value, by more than the tolerance, in %d of %s.",
		differ, wording.Count(agree+differ, "case"))
}

func (r *report) choices() *exhibit {
	t := r.newTable("What select chose", 2, table.Column{Head: "Point"},
		table.Column{Head: "Group of users", Kind: table.Numbers}, table.Column{Head: "Choice"})
	for _, choice := range r.Choices {
		selected := slices.DeleteFunc(slices.Clone(r.axes), func(a axis) bool {
			return r.Points[choice.Point].Values[a.column] != study.Selected
		})
		t.Add(words(r.name(choice.Point)), whole(choice.Group+1), words(r.nameOn(selected, choice.Chosen, true)))
	}
	t.Note = "The settings for each group of users were chosen on the trials of the other groups."
	return tabled("choices", t)
}
