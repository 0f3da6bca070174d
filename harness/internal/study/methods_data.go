package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/store"
	"earmark/harness/score"
	"earmark/harness/setting"
)

func (r *Result) dataSentences(settings *experiment.Point, point *Point) []string {
	set := point.Scores
	sessions := slice.GroupBy(set.Takes, func(take score.Take) string { return take.Session })
	data := "The data"
	if !slices.ContainsFunc(r.Data, func(data store.Data) bool { return data.Name != r.Data[0].Name }) {
		data += " (" + r.Data[0].Name + ")"
	}
	oneSitting := settings.Dataset.Sessions.SplitsOneSitting()
	sentences := []string{fmt.Sprintf("%s comprised %s from %s in %s.", data, wording.Count(len(set.Takes), "take"),
		wording.Count(len(set.Users), "user"), CountSessions(len(sessions), oneSitting))}
	if settings.Protocol.Attacks != nil {
		sentences = append(sentences, "The number of takes includes the attacks.")
	}
	if point.Simulated {
		sentences = append(sentences, "The data was simulated, and so describes no real people.")
	}
	sentences = append(sentences, r.collectionSentences()...)
	dataset := describeSettings(settings.Dataset)
	sentences = append(sentences, dataset.say("Only takes with {select} were used."))
	for _, d := range dataset.sections("render") {
		probe := probeWords(d.value("probe"), d.value("probe_file"))
		d.value("takes")
		sentences = append(sentences, sentence("The takes were rendered from impulse responses, with", d.sayAll(
			"{length} of "+probe, "microphone noise at an SNR of {snr} dB", "a delay of up to {delay}",
			"a clock drift of up to {drift} ppm"), d.rest()))
	}
	for _, d := range dataset.sections("cut") {
		sentences = append(sentences, "The takes were cut from longer recordings"+d.say(map[string]string{
			"windows": ", in windows of {length}",
			"presses": ", from {before} before each key press that was heard",
			"marks":   ", at the marks of their label files",
		}[d.value("at")])+d.say(" that began every {hop}")+".")
	}
	return sentences
}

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
	return fmt.Sprintf("heard %g s of %s", p.Probe.Length.Seconds(), probeWords(p.Probe.Type, string(p.Probe.File)))
}

func probeWords(kind, file string) string {
	if file != "" {
		return "a recorded probe"
	}
	return map[string]string{"white": "white noise", "chirp": "a chirp", "jingle": "a jingle"}[kind]
}

// CountSessions does not call them sessions if they are only parts of one sitting.
func CountSessions(n int, oneSitting bool) string {
	switch {
	case !oneSitting:
		return wording.Count(n, "session")
	case n == 2:
		return "2 halves of one sitting"
	}
	return wording.Count(n, "part") + " of one sitting"
}
