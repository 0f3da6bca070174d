package source

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

// gridWord matches a quoted text, a comment, an index such as [2], or any other word.
var gridWord = regexp.MustCompile(`"(?:[^"]|"")*"|!.*|\[[^\]\n]*\]|[^\s=]+`)

// gridReader yields the values of a TextGrid. Its long and short forms hold the same values
// in the same order; the long one only puts names between them.
type gridReader struct {
	rest string
	line int
	err  error // the first; after it, all values are zero
}

// atEnd reports whether no value is left.
func (r *gridReader) atEnd() bool {
	ahead := *r
	return ahead.next("") == ""
}

// next returns the next number, quoted text or <flag>.
func (r *gridReader) next(wanted string) string {
	for r.err == nil {
		at := gridWord.FindStringIndex(r.rest)
		if at == nil {
			r.err = lineErrorf(r.line, "the TextGrid ends where %s should follow; save it again", wanted)
			break
		}
		word := r.rest[at[0]:at[1]]
		r.line += strings.Count(r.rest[:at[1]], "\n")
		r.rest = r.rest[at[1]:]
		if strings.ContainsAny(word[:1], `"<-+.0123456789`) {
			return word
		}
	}
	return ""
}

func (r *gridReader) expect(found bool, word, wanted string) {
	if !found && r.err == nil {
		r.err = lineErrorf(r.line, "the TextGrid has %.40q where %s should stand", word, wanted)
	}
}

func (r *gridReader) text() string {
	word := r.next("a text")
	r.expect(len(word) >= 2 && word[0] == '"' && word[len(word)-1] == '"', word, "a text in quotes")
	if r.err != nil {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(word[1:len(word)-1], `""`, `"`))
}

func (r *gridReader) time() time.Duration {
	word := r.next("a time")
	digits, negative := strings.CutPrefix(word, "-")
	at, ok := ParseTime(digits)
	r.expect(ok, word, "a time in seconds")
	if negative {
		return -at
	}
	return at
}

func (r *gridReader) count() int {
	word := r.next("a count")
	n, err := strconv.Atoi(word)
	r.expect(err == nil && n >= 0, word, "a count")
	return n
}

type tier struct {
	name         string
	line         int
	hasIntervals bool
	marks        []Mark
}

// tier reads what comes before a tier's marks.
func (r *gridReader) tier() tier {
	class := r.text()
	r.expect(class == "IntervalTier" || class == "TextTier", class, "IntervalTier or TextTier")
	t := tier{name: r.text(), line: r.line, hasIntervals: class == "IntervalTier"}
	r.time()
	r.time()
	return t
}

// mark leaves out an interval without text, which only fills the gap between others.
func (r *gridReader) mark(t *tier) {
	start := r.time()
	mark := Mark{Line: r.line, Start: start, End: start}
	if t.hasIntervals {
		mark.End = r.time()
		r.expect(mark.End > start, mark.End.String(), "an end after "+start.String())
	}
	mark.Text = r.text()
	if mark.Text != "" || !t.hasIntervals {
		t.marks = append(t.marks, mark)
	}
}

// tierByTier reads the long or the short form.
func (r *gridReader) tierByTier() (tiers []tier) {
	if r.next("<exists>") == "<absent>" {
		return nil
	}
	for left := r.count(); left > 0 && r.err == nil; left-- {
		t := r.tier()
		for left := r.count(); left > 0 && r.err == nil; left-- {
			r.mark(&t)
		}
		tiers = append(tiers, t)
	}
	return tiers
}

// markByMark reads the chronological form, in which each mark begins with the number of its tier.
func (r *gridReader) markByMark() (tiers []tier) {
	for left := r.count(); left > 0 && r.err == nil; left-- {
		tiers = append(tiers, r.tier())
	}
	for !r.atEnd() {
		number := r.count()
		r.expect(number >= 1 && number <= len(tiers), strconv.Itoa(number), "the number of a tier")
		if r.err == nil {
			r.mark(&tiers[number-1])
		}
	}
	return tiers
}

const chronological = "Praat chronological TextGrid text file"

func isTextGrid(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, `File type = "ooTextFile`) || strings.HasPrefix(text, `"ooTextFile`) ||
		strings.HasPrefix(text, `"`+chronological)
}

// parseTextGrid counts times from the start of a sound of that length. A grid as long as the sound covers
// just that, wherever its own clock starts, as after Praat's "Extract part" with "preserve times".
func parseTextGrid(text, tierName string, length time.Duration) ([]Mark, error) {
	r := &gridReader{rest: text, line: 1}
	readTiers := r.markByMark
	if r.text() != chronological {
		class := r.text()
		r.expect(class == "TextGrid", class, "the class TextGrid")
		readTiers = r.tierByTier
	}
	start, end := r.time(), r.time()
	tiers := readTiers()
	if r.err != nil {
		return nil, r.err
	}
	if extra := r.next(""); extra != "" {
		return nil, lineErrorf(r.line, "the TextGrid goes on after its last tier; is a size too small?")
	}
	if (end - start - length).Abs() > endSlack {
		if length > 0 && start > 0 && end > length+endSlack {
			return nil, lineErrorf(1, "the TextGrid runs from %v to %v, but the sound lasts %v, "+
				"so it is not known where the sound starts; save both from the same extract", start, end, length)
		}
		start = 0
	}
	marks, err := marksOfTier(tiers, tierName)
	if err != nil {
		return nil, err
	}
	for i, mark := range marks {
		if mark.End < start || mark.End == start && mark.Start < start {
			return nil, lineErrorf(mark.Line, "the mark at %v lies before the start of the sound", mark.Start)
		}
		marks[i].Start, marks[i].End = max(0, mark.Start-start), mark.End-start
	}
	return marks, nil
}

func marksOfTier(tiers []tier, name string) ([]Mark, error) {
	chosen := slice.Filter(tiers, func(t tier) bool { return t.name == name || name == "" && t.marks != nil })
	names := wording.Some(slice.Map(tiers, func(t tier) string { return strconv.Quote(t.name) }))
	switch {
	case len(chosen) == 1:
		return chosen[0].marks, nil
	case len(chosen) > 1:
		return nil, lineErrorf(chosen[1].line, "several tiers have marks; name one of %s in dataset.cut.tier", names)
	case name != "":
		return nil, lineErrorf(1, "there is no tier %q, only %s; correct dataset.cut.tier", name, names)
	}
	return nil, nil
}
