package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// collectionSentences tell how earmark record collected the data, and what was left out on the way.
func (r *Result) collectionSentences() (sentences []string) {
	for _, data := range r.Data {
		c := data.Collection
		if c == nil {
			continue
		}
		of := ""
		if len(r.Data) > 1 {
			of = " of " + data.Name
		}
		if p, err := setting.Read[experiment.Procedure](c.Procedure, setting.Source{}); err == nil {
			sentences = append(sentences, "In each take"+of+", the participant "+taskWords(p)+".")
		}
		var reasons []string
		for _, reason := range slices.Sorted(maps.Keys(c.Rejected)) {
			reasons = append(reasons, fmt.Sprintf("%s: %d", reason, c.Rejected[reason]))
		}
		rejected := "none"
		if reasons != nil {
			rejected = fmt.Sprintf("%d more (%s)", c.Rejections(), strings.Join(reasons, ", "))
		}
		sentences = append(sentences, "The takes"+of+" were recorded in a browser, without its sound processing, "+
			"and checked at once; the checks rejected "+rejected+".")
		if c.Withdrawn > 0 {
			sentences = append(sentences,
				wording.Count(c.Withdrawn, "further participant")+of+" withdrew, and their takes were deleted.")
		}
	}
	return slice.Distinct(sentences)
}

func taskWords(p *experiment.Procedure) string {
	switch {
	case p.Task == experiment.PromptTask:
		return fmt.Sprintf("followed a prompt for %g s", p.Length.Seconds())
	case p.Task == experiment.TypingTask && p.Phrase == "":
		return fmt.Sprintf("typed freely for %g s", p.Length.Seconds())
	case p.Task == experiment.TypingTask:
		return fmt.Sprintf("typed a phrase of %d characters without seeing the text", len([]rune(p.Phrase)))
	}
	probe := map[string]string{"white": "white noise", "chirp": "a chirp", "jingle": "a jingle"}[p.Probe.Type]
	if p.Probe.File != "" {
		probe = "a recorded probe"
	}
	return fmt.Sprintf("heard %g s of %s", p.Probe.Length.Seconds(), probe)
}
