package survey

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

const lineWidth = 110

// Print writes what is there, and then what is wrong with it.
func (s *Survey) Print(w io.Writer) {
	for _, fact := range s.facts() {
		if fact.value != "" {
			fmt.Fprintf(w, "%-10s %s\n", fact.name, wording.Printable(fact.value))
		}
	}
	printList(w, "Guesses", s.Guesses)
	printList(w, "Problems", s.Problems)
	if s.Problems == nil {
		fmt.Fprintln(w, "\nNo problems were found.")
	}
}

// Summarise writes what is in doubt, then the users, and then the problems.
func (s *Survey) Summarise(w io.Writer) {
	const mostUsers = 60
	for _, guess := range s.Guesses {
		fmt.Fprintln(w, "warning:", wording.Printable(guess))
	}
	users := dataset.Distinct(s.Data.Takes, "user")
	fmt.Fprint(w, wording.Wrap(fmt.Sprintf("Found %s, with %s: %s", wording.Count(len(users), "user"),
		wording.Count(len(s.Data.Takes), "take"),
		wording.Listed(users, mostUsers)), lineWidth, "  "))
	for _, problem := range s.Problems {
		fmt.Fprintln(w, "warning:", wording.Printable(problem))
	}
}

func printList(w io.Writer, title string, items []string) {
	if items != nil {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, item := range items {
		fmt.Fprintln(w, "- "+wording.Printable(item))
	}
}

type fact struct{ name, value string }

func (s *Survey) facts() []fact {
	takes := s.Data.Takes
	counted := func(items []string) string {
		if len(items) == 0 {
			return ""
		}
		return fmt.Sprintf("%d: %s", len(items), wording.Some(items))
	}
	perSession := map[[2]string]float32{}
	for _, take := range takes {
		perSession[[2]string{take.User, take.Session}]++
	}
	facts := []fact{
		{"dataset", s.Data.Name},
		{"pattern", s.Settings.Pattern},
		{"probe", string(s.Settings.Probe)},
		{"manifest", string(s.Settings.Manifest)},
		{"users", counted(dataset.Distinct(takes, "user"))},
		{"sessions", counted(dataset.Distinct(takes, "session"))},
		{"takes", fmt.Sprintf("%d; for each user and session %s", len(takes),
			span(slices.Collect(maps.Values(perSession)), "%.0f", ""))},
	}
	facts = append(facts, s.cutFacts()...)
	for _, label := range s.Data.FurtherLabels() {
		facts = append(facts, fact{"label", label + ", with " + counted(dataset.Distinct(takes, label))})
	}
	if s.Data.Excluded > 0 {
		facts = append(facts, fact{"left out", fmt.Sprint(s.Data.Excluded)})
	}
	listed := func(of func(*sound) string) string { return strings.Join(tally(slice.Map(s.sounds, of)), ", ") }
	heard := s.heard()
	measured := func(format, unit string, of func(*sound) float32) string {
		return span(slice.Map(heard, of), format, unit)
	}
	return append(facts, []fact{
		{"columns", counted(s.Data.Columns)},
		{"formats", listed(func(one *sound) string { return one.Format })},
		{"rates", listed(rateOf)},
		{"channels", listed(func(one *sound) string { return strconv.Itoa(one.Channels) })},
		{"bandwidths", measured("%.1f", " kHz", func(one *sound) float32 { return one.facts.Bandwidth / 1000 })},
		{"durations", measured("%.3f", " s", func(one *sound) float32 { return one.facts.Seconds })},
		{"onsets", measured("%.3f", " s", func(one *sound) float32 { return one.onset })},
		{"levels", measured("%.1f", " dBFS", func(one *sound) float32 { return one.facts.Level })},
	}...)
}

// span words the range and median of some values.
func span(values []float32, format, unit string) string {
	if len(values) == 0 {
		return ""
	}
	slices.Sort(values)
	word := func(i int) string { return fmt.Sprintf(format, values[i]) }
	if word(0) == word(len(values)-1) {
		return word(0) + unit
	}
	return fmt.Sprintf("%s to %s%s, median %s", word(0), word(len(values)-1), unit, word(len(values)/2))
}
