package engine

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/study"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// Outline describes the data, the folds and the sweep, for a look before a run.
func (p *Plan) Outline() (text string, warnings []string) {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, p.experiment.Title)
	for _, c := range p.corpora.all {
		fmt.Fprintf(w, "\nData: %s, %s", c.Name, c.size())
		if c.Simulated && !strings.Contains(c.Name, "simulated") {
			fmt.Fprint(w, " (simulated)")
		}
		labels := append([]string{"user", "session", "take"}, c.FurtherLabels()...)
		fmt.Fprintf(w, "\n  path\t%s\n", strings.Join(labels, "\t"))
		for _, i := range slices.Compact([]int{0, len(c.Takes) / 2, len(c.Takes) - 1}) {
			fmt.Fprint(w, "  ", c.Takes[i].Place())
			for _, name := range labels {
				value, _ := c.Takes[i].Label(name)
				fmt.Fprint(w, "\t", value)
			}
			fmt.Fprintln(w)
		}
	}
	var outlined []*splits
	for _, v := range p.evaluations {
		if !slices.Contains(outlined, v.splits) {
			outlined = append(outlined, v.splits)
			fmt.Fprintf(w, "\nProtocol: %s, %s\n", v.point.Protocol.Type.Name, wording.Count(v.splits.count(), "fold"))
			listSome(w, len(v.splits.folds), func(i int) string { return outlineFold(v.splits.folds[i]) })
		}
		warnings = append(warnings, v.planWarnings()...)
	}
	if e := p.experiment; len(e.Keys) > 0 {
		fmt.Fprintf(w, "\nSweep: %s\n  %s\n", wording.Count(len(e.Points), "point"), strings.Join(e.Keys, "\t"))
		listSome(w, len(e.Points), func(i int) string { return strings.Join(e.Points[i].Values, "\t") })
	}
	_ = w.Flush() // a strings.Builder takes everything
	return out.String(), slice.Distinct(warnings)
}

func (c *corpus) size() string {
	return fmt.Sprintf("%s by %s in %s",
		wording.Count(len(c.Takes), "take"), wording.Count(len(c.roster.Users), "user"),
		study.CountSessions(len(dataset.Distinct(c.Takes, "session")), c.oneSitting))
}

// count includes a fold for each user who is left out.
func (s *splits) count() (folds int) {
	for _, fold := range s.folds {
		folds += max(len(fold.LeftOut), 1)
	}
	return folds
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
