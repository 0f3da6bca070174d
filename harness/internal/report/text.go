package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

const terminalWidth = 100

// Text returns the headline table for a terminal, and what the experiment asks for: further metrics, published
// figures, comparisons and choices. It holds no control codes, and leaves the run's warnings to the caller.
func Text(run *study.Result) string {
	r := newReport(run)
	return r.text(r.headline(), r.furtherMetrics(r.isAskedFor), r.published(), r.comparisons(),
		r.shortestLengths(), r.choices(), r.importanceTable(mostPrintedFeatures))
}

// FullText has every metric, for a result that may have no folder to keep them.
func FullText(run *study.Result) string {
	r := newReport(run)
	return r.text(append(r.answer(), r.importanceTable(0))...)
}

func (r *report) text(tables ...*exhibit) string {
	heading := wording.Wrap(r.Heading(), terminalWidth, "")
	for _, line := range dataLines(r.Data) {
		heading += wording.Wrap(line, terminalWidth, "  ")
	}
	return strings.Join(slices.Insert(tableTexts(tables), 0, heading), "\n")
}

// ByLabel returns the tables of metrics.by for a terminal, each followed by an empty line.
func ByLabel(ctx context.Context, run *study.Result) (string, error) {
	r := newReport(run)
	labels, err := r.Breakdowns(ctx)
	if err != nil {
		return "", err
	}
	return strings.Join(append(tableTexts(slice.Map(labels, r.byLabel)), ""), "\n"), nil
}

func tableTexts(tables []*exhibit) (parts []string) {
	told := map[string]bool{} // a footnote is given once
	for _, e := range tables {
		if e == nil {
			continue
		}
		parts = append(parts, e.Table.Text(terminalWidth))
		var notes string
		for _, note := range e.Table.Notes(true) {
			if !told[note] {
				told[note], notes = true, notes+wording.Wrap(note, terminalWidth, "")
			}
		}
		if notes != "" {
			parts = append(parts, notes)
		}
	}
	return parts
}

// Heading titles the page and the text.
func (r *report) Heading() string { return cmp.Or(r.Title, r.Name, "Results") }

// dataLines describes each dataset once, however many ways a sweep renders it.
func dataLines(data []store.Data) []string { return slice.Distinct(slice.Map(data, describe)) }

func describe(data store.Data) string {
	kind := "Data"
	if data.Simulated && !strings.Contains(data.Name, "simulated") {
		kind = "Data (simulated)"
	}
	text, separator := kind+": "+data.Name, "; "
	for _, count := range []string{
		wording.Count(data.Users, "user"), study.CountSessions(data.Sessions, data.OneSitting),
		wording.Count(data.Takes, "take"),
	} {
		if !strings.HasPrefix(count, "0") { // other tools' scores do not tell
			text, separator = text+separator+count, ", "
		}
	}
	if data.Excluded > 0 {
		text += fmt.Sprintf("; %d excluded", data.Excluded)
	}
	if data.Collection != nil && data.Collection.Rejections() > 0 {
		text += fmt.Sprintf("; %d more rejected while recording", data.Collection.Rejections())
	}
	return text + "."
}
