package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/study"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// Outline describes the data, the folds and the sweep, for a look before a run.
func Outline(e *experiment.Experiment, points []study.Planned) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, e.Title)
	for _, same := range slice.GroupBy(points, func(p study.Planned) *dataset.Dataset { return p.Data }) {
		outlineData(w, same[0].Data, same[0].Dataset.Sessions.SplitsOneSitting())
	}
	for _, same := range slice.GroupBy(points, func(p study.Planned) *protocol.Fold { return &p.Folds[0] }) {
		folds, count := same[0].Folds, 0
		for _, fold := range folds {
			count += max(len(fold.LeftOut), 1)
		}
		fmt.Fprintf(w, "\nProtocol: %s, %s\n", same[0].Protocol.Type.Name, wording.Count(count, "fold"))
		listSome(w, len(folds), func(i int) string { return outlineFold(folds[i]) })
	}
	if len(e.Keys) > 0 {
		fmt.Fprintf(w, "\nSweep: %s\n  %s\n", wording.Count(len(e.Points), "point"), strings.Join(e.Keys, "\t"))
		listSome(w, len(e.Points), func(i int) string { return strings.Join(e.Points[i].Values, "\t") })
	}
	_ = w.Flush() // a strings.Builder takes everything
	return out.String()
}

func outlineData(w *tabwriter.Writer, data *dataset.Dataset, oneSitting bool) {
	distinct := func(label string) int { return len(dataset.Distinct(data.Takes, label)) }
	fmt.Fprintf(w, "\nData: %s, %s by %s in %s", data.Name, wording.Count(len(data.Takes), "take"),
		wording.Count(distinct("user"), "user"), study.CountSessions(distinct("session"), oneSitting))
	if data.Simulated && !strings.Contains(data.Name, "simulated") {
		fmt.Fprint(w, " (simulated)")
	}
	labels := slices.Concat(dataset.Identifying, data.FurtherLabels())
	fmt.Fprintf(w, "\n  path\t%s\n", strings.Join(labels, "\t"))
	for _, i := range slices.Compact([]int{0, len(data.Takes) / 2, len(data.Takes) - 1}) {
		fmt.Fprint(w, "  ", data.Takes[i].Place())
		for _, name := range labels {
			value, _ := data.Takes[i].Label(name)
			fmt.Fprint(w, "\t", value)
		}
		fmt.Fprintln(w)
	}
}

func listSome(w *tabwriter.Writer, n int, line func(i int) string) {
	const mostLines = 10
	for i := range min(n, mostLines) {
		fmt.Fprintln(w, " ", line(i))
	}
	if n > mostLines {
		fmt.Fprintf(w, "  and %d more\n", n-mostLines)
	}
}

func outlineFold(fold protocol.Fold) string {
	name := fold.Name
	if len(fold.LeftOut) > 0 {
		name += fmt.Sprintf(", once for each of %d strangers", len(fold.LeftOut))
		fold.LeftOut = fold.LeftOut[:1]
		fold = fold.Apart()[0]
	}
	training, impostorsOnly := 0, 0
	for _, enrolment := range fold.Enrolments {
		training += len(enrolment.Takes)
	}
	for _, test := range fold.Tests {
		if test.Claims == score.Others {
			impostorsOnly++
		}
	}
	line := fmt.Sprintf("%s\t%s enrolled\t%d training takes\t%d test takes",
		name, wording.Count(len(fold.Enrolments), "user"), training, len(fold.Tests))
	if impostorsOnly > 0 {
		line += fmt.Sprintf(", %d only as impostors", impostorsOnly)
	}
	if len(fold.Background) > 0 {
		line += fmt.Sprintf("\t%d background users", len(fold.Background))
	}
	return line
}
