package survey

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
)

const lineWidth = 110

// Print writes what is there, and then what is wrong with it.
func (s *Survey) Print(w io.Writer) {
	s.printFacts(w)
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
	if users[0] == "" { // one recording
		return
	}
	fmt.Fprint(w, wording.Wrap(fmt.Sprintf("Found %s, with %s: %s", wording.Count(len(users), "user"),
		wording.Count(len(s.Data.Takes), "take"), wording.Listed(users, mostUsers)), lineWidth, "  "))
	if len(s.Unread) > 0 {
		fmt.Fprintln(w, "warning: these files are not read:", wording.Printable(wording.Some(s.Unread)))
	}
	for _, problem := range s.Problems {
		if s.refusal == nil || problem != s.refusal.Error() { // the refusal follows as the error
			fmt.Fprintln(w, "warning:", wording.Printable(problem))
		}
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

func (s *Survey) printFacts(w io.Writer) {
	fact := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "%-10s %s\n", name, wording.Printable(value))
		}
	}
	takes := s.Data.Takes
	fact("dataset", s.Data.Name)
	fact("pattern", s.Settings.Pattern)
	fact("probe", string(s.Settings.Probe))
	fact("manifest", string(s.Settings.Manifest))
	if takes[0].User != "" {
		sessions := slice.GroupBy(takes, func(t dataset.Take) [2]string { return [2]string{t.User, t.Session} })
		fact("users", counted(dataset.Distinct(takes, "user")))
		fact("sessions", counted(dataset.Distinct(takes, "session")))
		fact("takes", fmt.Sprintf("%d; for each user and session %s", len(takes), sizes(sessions)))
	}
	if s.Settings.Cut != nil {
		recordings := slice.GroupBy(takes, func(t dataset.Take) string { return t.Labels[source.RecordingLabel] })
		stretches := slice.Map(recordings[0], func(t dataset.Take) string {
			return fmt.Sprintf("%.2f to %.2f s", t.Start.Seconds(), t.End.Seconds())
		})
		fact("cuts", fmt.Sprintf("at %s, from %s; for each %s",
			s.Settings.Cut.At, wording.Count(len(recordings), "recording"), sizes(recordings)))
		if !s.holdsOnlyKeys() {
			fact("first cuts", recordings[0][0].Path+": "+wording.Some(stretches))
		}
	}
	for _, label := range s.Data.FurtherLabels() {
		values := slice.Filter(dataset.Distinct(takes, label), func(value string) bool { return value != "" })
		if len(values) > 0 {
			fact("label", label+", with "+counted(values))
		}
	}
	if c := s.Data.Collection; c != nil {
		fact("rejected", wording.Count(c.Rejections(), "take")+", while recording")
	}
	if s.Data.Excluded > 0 {
		fact("left out", fmt.Sprint(s.Data.Excluded))
	}
	measured := func(format, unit string, of func(*sound) float32) string {
		return span(slice.Map(s.heard(), of), format, unit)
	}
	fact("not read", counted(s.Unread))
	fact("columns", counted(s.Data.Columns))
	s.keyFacts(fact)
	fact("formats", s.tally(func(one *sound) string { return one.Format }))
	fact("rates", s.tally(rateOf))
	fact("channels", s.tally(func(one *sound) string { return strconv.Itoa(one.Channels) }))
	fact("bandwidths", measured("%.1f", " kHz", func(one *sound) float32 { return one.facts.Bandwidth / 1000 }))
	fact("durations", measured("%.3f", " s", func(one *sound) float32 { return one.facts.Seconds }))
	fact("onsets", measured("%.3f", " s", func(one *sound) float32 { return one.onset }))
	fact("levels", measured("%.1f", " dBFS", func(one *sound) float32 { return one.facts.Level }))
}

func counted(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf("%d: %s", len(items), wording.Some(items))
}

func rateOf(one *sound) string { return strconv.Itoa(one.Rate) + " Hz" }

// tally lists the sounds' distinct values, with their counts if there are several.
func (s *Survey) tally(of func(*sound) string) string {
	var values []string
	groups := slice.GroupBy(s.sounds, of)
	for _, group := range groups {
		value := of(group[0])
		if len(groups) > 1 {
			value += " (" + wording.Count(len(group), "take") + ")"
		}
		values = append(values, value)
	}
	slices.SortFunc(values, wording.NaturalOrder)
	return strings.Join(values, ", ")
}

func sizes(groups [][]dataset.Take) string {
	return span(slice.Map(groups, func(takes []dataset.Take) float32 { return float32(len(takes)) }), "%.0f", "")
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
