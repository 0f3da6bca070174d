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
	at, ok := ParseTime(word)
	r.expect(ok, word, "a time in seconds")
	return at
}

func (r *gridReader) count() int {
	word := r.next("a count")
	n, err := strconv.Atoi(word)
	r.expect(err == nil && n >= 0, word, "a count")
	return n
}

type tier struct {
	name  string
	line  int
	marks []Mark
}

// tier leaves out intervals without text, which only fill the gaps between the others.
func (r *gridReader) tier() tier {
	class := r.text()
	hasIntervals := class == "IntervalTier"
	r.expect(hasIntervals || class == "TextTier", class, "IntervalTier or TextTier")
	t := tier{name: r.text(), line: r.line}
	r.time()
	r.time()
	for left := r.count(); left > 0 && r.err == nil; left-- {
		start := r.time()
		mark := Mark{Line: r.line, Start: start, End: start}
		if hasIntervals {
			mark.End = r.time()
			r.expect(mark.End > start, mark.End.String(), "an end after "+start.String())
		}
		mark.Text = r.text()
		if mark.Text != "" || !hasIntervals {
			t.marks = append(t.marks, mark)
		}
	}
	return t
}

func parseTextGrid(text, name string) ([]Mark, error) {
	r := &gridReader{rest: text, line: 1}
	r.text()
	class := r.text()
	r.expect(class == "TextGrid", class, "the class TextGrid")
	r.time()
	r.time()
	var tiers []tier
	if r.next("<exists>") != "<absent>" {
		for left := r.count(); left > 0 && r.err == nil; left-- {
			tiers = append(tiers, r.tier())
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	if extra := r.next(""); extra != "" {
		return nil, lineErrorf(r.line, "the TextGrid goes on after its last tier; is a size too small?")
	}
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
