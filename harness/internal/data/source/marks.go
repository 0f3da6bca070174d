package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// Mark is one entry of a label file: a stretch of the recording or, if it ends where it starts, a moment.
type Mark struct {
	Line       int
	Start, End time.Duration
	Text       string
}

// ReadMarks reads lines of TIME TEXT, an Audacity label track or a Praat TextGrid, in order of time.
// Of a TextGrid it reads the named tier, which may be left empty if only one tier has marks.
func ReadMarks(path, tier string) ([]Mark, error) { return readMarks(path, tier, 0) }

// readMarks is [ReadMarks] for a sound file of that length, or of an unknown one if it is 0.
func readMarks(path, tier string, length time.Duration) ([]Mark, error) {
	content, err := sheet.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(content, []byte("ooBinaryFile")) {
		return nil, fmt.Errorf(`%s is in Praat's binary form; save it with "Save as text file"`, path)
	}
	text, err := sheet.Text(path, content, "save the file as UTF-8")
	if err != nil {
		return nil, err
	}
	marks, err := parseMarks(norm.NFC.String(text), tier, length)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return marks, nil
}

// lineErrorf starts an error with the line, for the file's name to go before it.
func lineErrorf(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

func parseMarks(text, tier string, length time.Duration) (marks []Mark, err error) {
	if isTextGrid(text) {
		marks, err = parseTextGrid(text, tier, length)
	} else {
		marks, err = parseMarkLines(text)
	}
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.Start, b.Start) })
	return marks, err
}

var unquote = strings.NewReplacer(`""`, `"`, `"`, "")

// separatedTimes matches the times of a line that a spreadsheet saved, each with its comma or semicolon.
var separatedTimes = regexp.MustCompile(`^(?:(\d+\.\d+),(?:(\d+\.\d+)(?:,|$))?|([\d.,]+);(?:([\d.,]+);)?)`)

// markLine splits a line into its first word, the rest, and that rest's own first word and rest.
var markLine = regexp.MustCompile(`^(\S*)\s*((\S*)\s*(.*?))\s*$`)

// parseMarkLines reads START END TEXT if every line has that form, and otherwise TIME TEXT.
// So "1.5 5" is a press of the key 5, but "1.5 5.0" is a stretch.
func parseMarkLines(text string) ([]Mark, error) {
	var moments, stretches []Mark
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		// Audacity writes a label's frequencies on a line of their own, after a backslash.
		if line == "" || strings.HasPrefix(line, "# ") || line[0] == '\\' {
			continue
		}
		if line[0] == '"' { // a spreadsheet quoted every cell
			line = unquote.Replace(line)
		}
		parts := markLine.FindStringSubmatch(separatedTimes.ReplaceAllString(line, "$1$3 $2$4 "))
		first, rest, second, afterSecond := parts[1], parts[2], parts[3], parts[4]
		start, ok := ParseTime(first)
		if !ok {
			return nil, lineErrorf(i+1, "%.40q is not a time in seconds; "+
				"a line is TIME TEXT, or START END TEXT as Audacity writes it", first)
		}
		moments = append(moments, Mark{i + 1, start, start, rest})
		_, isNumber := sheet.Number(second)
		isText := afterSecond == "" && (!isNumber || !strings.ContainsAny(second, ".,"))
		if end, ok := ParseTime(second); ok && !isText {
			stretches = append(stretches, Mark{i + 1, start, end, afterSecond})
		}
	}
	if stretches == nil {
		return moments, nil
	}
	for i, mark := range moments {
		if i >= len(stretches) || stretches[i].Line != mark.Line {
			return nil, lineErrorf(mark.Line, "there is no end time, though line %d has one; "+
				"write every line as START END TEXT, or every line as TIME TEXT", stretches[0].Line)
		}
		if stretches[i].End < mark.Start {
			return nil, lineErrorf(mark.Line, "the mark ends at %v, before its start at %v",
				stretches[i].End, mark.Start)
		}
	}
	return stretches, nil
}

// markedMoment is the sound of a cut at a mark that has no length.
type markedMoment struct{ stretch }

// WithoutMarks returns the way to get cuts like these from a recording that has no label file:
// marked moments are taken to be presses, and marked stretches give windows of their median length.
func (c Cutting) WithoutMarks(cuts []dataset.Take) Cutting {
	if c.At != AtMarks && c.At != AtKeys || cuts[0].Audio == nil {
		return c
	}
	cuts = slice.Filter(cuts, func(t dataset.Take) bool { return t.Failure == "" })
	lengths := slice.Map(cuts, func(t dataset.Take) time.Duration { return t.End - t.Start })
	slices.Sort(lengths)
	if _, isMoment := cuts[0].Audio.(markedMoment); isMoment {
		return Cutting{At: AtPresses, Length: c.Length, Before: c.Before}
	}
	return Cutting{At: AtWindows, Length: max(shortestCut, lengths[len(lengths)/2])}
}

// Alone cuts a recording that belongs to no dataset. Its label file, if it has one, lies beside
// it; otherwise it is cut in the other way. A recording that is shorter than a window stays whole.
func (c Cutting) Alone(recording dataset.Take, withoutMarks Cutting) ([]dataset.Take, error) {
	if c.At == AtMarks && !c.hasMarksBeside(recording) || c.At == AtKeys && recording.Audio != nil {
		c = withoutMarks
	}
	cuts, _, err := c.cut(recording, new(Locator), "")
	if err == nil && c.At == AtWindows && cuts[0].Failure != "" {
		return []dataset.Take{recording}, nil
	}
	return cuts, err
}

func (c Cutting) hasMarksBeside(recording dataset.Take) bool {
	name, err := recording.FillIn(c.Marks)
	if err != nil || !strings.HasPrefix(c.Marks, "{path}") {
		return false
	}
	_, err = os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}
