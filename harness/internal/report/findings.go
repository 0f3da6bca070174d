package report

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
)

const notRecorded = "not recorded"

// optimistic reports whether a metric is optimistic at all the points.
func (r *report) optimistic(name string, points ...int) bool {
	return !slices.ContainsFunc(points, func(point int) bool { return r.Points[point].Optimism(name) == nil })
}

func (r *report) lengthStamps(points []int) []string {
	var lengths []string
	longest := 0.0
	for _, point := range points {
		for _, f := range r.Points[point].Findings.Unrecorded() {
			lengths, longest = append(lengths, chart.Number(f.Asked)), max(longest, f.Held)
		}
	}
	if lengths == nil {
		return nil
	}
	return []string{
		notRecorded + ": " + wording.And(slice.Distinct(lengths)) + " s", fmt.Sprintf("the takes give %.3g s", longest),
	}
}

// lacksLength reports whether a point's value on an axis is a length that was not recorded.
func (r *report) lacksLength(point int, a axis) bool {
	length := study.LengthOf(a.key, r.Points[point].Values[a.column]).Seconds()
	return slices.ContainsFunc(r.Points[point].Findings.Unrecorded(), func(f audit.Finding) bool {
		return f.Asked == length
	})
}

// optimisticSuffix marks the name of some of a figure's points, unless its stamp does so for all.
func (r *report) optimisticSuffix(name string, some, all []int) string {
	if r.optimistic(name, some...) && !r.optimistic(name, all...) {
		return " (optimistic)"
	}
	return ""
}

// findingMarks are the footnotes of a metric at a point.
func (r *report) findingMarks(name string, point int) []table.Mark {
	return append(r.optimismMarks(name, point), r.lengthMarks(point)...)
}

func (r *report) optimismMarks(name string, point int) []table.Mark {
	f := r.Points[point].Optimism(name)
	if f == nil {
		return nil
	}
	mark := table.Mark{Sign: "†", Word: "optimistic", Meaning: "Optimistic: " + f.Reason() + ".",
		Advice: capitalised(f.Advice()) + "."}
	if len(r.reasons) > 1 {
		mark.Sign += string(rune('a' + slices.Index(r.reasons, f.Kind)))
	}
	if f.Kind == audit.SeenImpostors { // a paper's readers do not know the setting that the reason names
		mark.Meaning = "Optimistic: the system was trained on the users who serve as its impostors."
	}
	return []table.Mark{mark}
}

func (r *report) lengthMarks(point int) []table.Mark {
	short := r.Points[point].Findings.Unrecorded()
	if len(short) == 0 {
		return nil
	}
	given := fmt.Sprintf("the takes give %.3g s", short[0].Held)
	return []table.Mark{{Sign: "(short)", Word: notRecorded + ": " + given,
		Meaning: "This length was " + notRecorded + ": " + given + " on average."}}
}

// caution tells, in a figure and in its caption, what is wrong with the metrics at any of the points. It stamps a
// metric as optimistic only if all the points are.
func (r *report) caution(e *exhibit, points []int, metrics ...string) *exhibit {
	var sentences, optimistic []string
	for _, name := range metrics {
		for _, point := range points {
			for _, mark := range r.optimismMarks(name, point) {
				sentences = append(sentences, " "+mark.Meaning)
			}
		}
		if r.optimistic(name, points...) {
			optimistic = append(optimistic, inSentence(name))
		}
	}
	stamps := r.lengthStamps(points)
	if stamps != nil {
		sentences = append(sentences, " "+capitalised(strings.Join(stamps, "; "))+".")
	}
	if len(optimistic) == len(metrics) {
		stamps = slices.Insert(stamps, 0, "optimistic")
	} else if optimistic != nil {
		stamps = slices.Insert(stamps, 0, "optimistic: "+strings.Join(optimistic, ", "))
	}
	e.Caption += strings.Join(slice.Distinct(sentences), "")
	e.Figure.Stamps = append(stamps, e.Figure.Stamps...)
	return e
}

// sessionWord does not call the parts of one sitting sessions.
func (r *report) sessionWord() string {
	if slices.ContainsFunc(r.Data, func(data store.Data) bool { return data.OneSitting }) {
		return "part"
	}
	return "session"
}
