package report

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// optimistic reports whether a metric is optimistic at all the points.
func (r *report) optimistic(name string, points ...int) bool {
	return !slices.ContainsFunc(points, func(point int) bool { return r.Points[point].WhyOptimistic(name) == "" })
}

// stamps cautions against a figure in which everything is optimistic.
func (r *report) stamps(name string, points ...int) []string {
	if r.optimistic(name, points...) {
		return []string{"optimistic"}
	}
	return nil
}

// optimisticSuffix marks the name of some of a figure's points, unless its stamp does so for all.
func (r *report) optimisticSuffix(name string, some, all []int) string {
	if r.optimistic(name, some...) && !r.optimistic(name, all...) {
		return " (optimistic)"
	}
	return ""
}

// optimismMarks is the footnote that says why a metric is optimistic at a point, if it is.
func (r *report) optimismMarks(name string, point int) []table.Mark {
	reason := r.Points[point].WhyOptimistic(name)
	if reason == "" {
		return nil
	}
	mark := table.Mark{Sign: "†", Word: "optimistic", Meaning: "Optimistic: " + reason + "."}
	if len(r.reasons) > 1 {
		mark.Sign += string(rune('a' + slices.Index(r.reasons, reason)))
	}
	switch reason {
	case study.SawImpostors:
		mark.Meaning = "Optimistic: the system was trained on the users who serve as its impostors."
		mark.Advice = "With about 20 users or more, protocol.user_folds avoids this; with fewer, report it as it is."
	case study.MayHaveSeenImpostors:
		mark.Meaning = "Optimistic: the outside model may have been trained on the users who serve as its impostors."
		mark.Advice = "If it was not, set unseen_impostors: true beside scores."
	}
	return []table.Mark{mark}
}

// optimismReasons lists each reason of the run once, so that each has one sign in all tables.
func (r *report) optimismReasons() []string {
	all := r.distinct(func(p study.Point) []string {
		reasons := []string{p.WhyOptimistic(metric.Accuracy), p.WhyOptimistic(metric.EER)}
		return slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" })
	})
	return slices.Sorted(slices.Values(all))
}

// whyOptimistic is a sentence for each reason why a metric is optimistic at any of the points.
func (r *report) whyOptimistic(name string, points ...int) string {
	var sentences []string
	for _, point := range points {
		for _, mark := range r.optimismMarks(name, point) {
			sentences = append(sentences, " "+mark.Meaning)
		}
	}
	return strings.Join(slice.Distinct(sentences), "")
}
