package exchange

import (
	"bufio"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/score"
)

// format is a set of files. The first is the one that goes to a stream.
type format struct {
	outputs []output
	streams bool // its first file is whole by itself
	plain   bool // it labels its rows, so that one file holds a whole sweep
}

// output is one of a format's files.
type output struct {
	suffix string
	write  func(*export)
}

var formats = map[string]format{
	"csv": {streams: true, plain: true, outputs: []output{{"csv", writePlainCSV}}},
	"bob": {streams: true, outputs: []output{{"csv", writeBobCSV}, {"txt", writeBobColumns}}},
	"kaldi": {streams: true, outputs: []output{
		{"txt", eachOf((*export).scoreAndLabel, score.Genuine, score.Impostor)},
		{"trials", eachOf((*export).pairAndLabel, score.Genuine, score.Impostor)},
		{"scores", eachOf((*export).pairAndScore, score.Genuine, score.Impostor)},
	}},
	"pyeer": {outputs: []output{
		{"genuine.txt", eachOf((*export).pairAndScore, score.Genuine)},
		{"impostor.txt", eachOf((*export).pairAndScore, score.Impostor)},
	}},
}

// eachOf writes a line for each trial of these kinds that enters earmark's own error rates.
func eachOf(line func(*export, score.Cell), kinds ...score.Kind) func(*export) {
	return func(e *export) {
		for c := range e.set.Cells() {
			if c.Kind.Counts(c.Score) && slices.Contains(kinds, c.Kind) {
				line(e, c)
			}
		}
	}
}

func (e *export) scoreAndLabel(c score.Cell) { e.line(' ', number(c.Score), kaldiLabel(c)) }

func (e *export) pairAndLabel(c score.Cell) {
	e.line(' ', e.modelWord(c), e.takeWords[c.Test.Takes[0]], kaldiLabel(c))
}

func (e *export) pairAndScore(c score.Cell) {
	e.line(' ', e.modelWord(c), e.takeWords[c.Test.Takes[0]], number(c.Score))
}

func kaldiLabel(c score.Cell) string {
	if c.Kind == score.Genuine {
		return target
	}
	return nontarget
}

func writeBobCSV(e *export) {
	heads := []string{bobTemplate, bobKey, bobUser, bobModel, "score", bobAttack}
	width := len(heads)
	if !e.set.HasAttacks() {
		width--
	}
	e.line(',', heads[:width]...)
	users, keys := slice.Map(e.set.Users, csvField), slice.Map(e.takeNames, csvField)
	template := e.testNamer(csvField)
	for c := range e.set.Cells() {
		e.line(',', []string{
			template(c), keys[c.Test.Takes[0]], users[c.User], users[c.Model], bobScore(c), csvField(c.Test.Attack),
		}[:width]...)
	}
}

func writeBobColumns(e *export) {
	test := e.testNamer(escape)
	for c := range e.set.Cells() {
		if c.Kind != score.Attack {
			e.line(' ', e.userWords[c.Model], e.userWords[c.User], test(c), bobScore(c))
		}
	}
}

// bobScore has Bob treat failed trials as earmark does: it leaves NaN out, and rejects -inf.
func bobScore(c score.Cell) string {
	if !c.Kind.Counts(c.Score) {
		return "nan"
	}
	return number(c.Score)
}

// csvField quotes text where CSV needs it, and changes nothing else.
func csvField(text string) string {
	if !strings.ContainsAny(text, ",\"\r\n") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// export writes one sweep point. Its writer keeps the first error.
type export struct {
	*bufio.Writer
	point     store.Labelled
	set       *score.Set
	labels    []string // the further ones of all the points in the file
	continued bool     // another point has already written to this file

	takeNames            []string // paths, made distinct
	takeWords, userWords []string // without spaces
}

func newExport(w *bufio.Writer, point store.Labelled) *export {
	e := &export{Writer: w, point: point, set: point.Set}
	uses := map[string]int{}
	for _, take := range e.set.Takes {
		name := take.Path
		if uses[take.Path]++; uses[take.Path] > 1 || name == "" {
			name += "#" + strconv.Itoa(uses[take.Path])
		}
		e.takeNames = append(e.takeNames, name)
	}
	e.takeWords, e.userWords = slice.Map(e.takeNames, escape), slice.Map(e.set.Users, escape)
	return e
}

func (e *export) line(separator byte, fields ...string) {
	line := e.AvailableBuffer()
	for _, field := range fields {
		line = append(append(line, field...), separator)
	}
	line[len(line)-1] = '\n'
	_, _ = e.Write(line)
}

// number is the shortest text that reads back exactly. A failed trial is -inf.
func number(value float64) string {
	return strings.ToLower(strconv.FormatFloat(value, 'g', -1, 64))
}

// modelWord tells apart a user's models from different folds.
func (e *export) modelWord(c score.Cell) string {
	return e.marked(e.userWords[c.Model] + "/" + strconv.Itoa(c.Table.Models[c.Column].ID))
}

// testNamer tells apart a take's tests in different folds, whose models differ.
func (e *export) testNamer(quote func(string) string) func(score.Cell) string {
	return oncePerTest(func(c score.Cell) string {
		return quote(e.marked(c.Table.Name + "/" + e.takeNames[c.Test.Takes[0]]))
	})
}

// oncePerTest keeps a text for all the cells of a row.
func oncePerTest(describe func(score.Cell) string) func(score.Cell) string {
	var last score.Cell
	var text string
	return func(c score.Cell) string {
		if c.Test != last.Test {
			last, text = c, describe(c)
		}
		return text
	}
}

const simulated = "simulated"

func (e *export) marked(name string) string {
	if e.point.Simulated {
		return simulated + "/" + name
	}
	return name
}

var (
	needsEscape = regexp.MustCompile(`^#|[\pZ\pC]|%[[:xdigit:]]{2}`)
	escaped     = regexp.MustCompile(`%[[:xdigit:]]{2}`)
)

// escape makes a name one field of a line, in the manner of a URL. Most names need no change.
func escape(name string) string {
	return needsEscape.ReplaceAllStringFunc(name, url.PathEscape)
}

func unescape(word string) string {
	return escaped.ReplaceAllStringFunc(word, func(code string) string {
		text, _ := url.PathUnescape(code) // the pattern admits only valid codes
		return text
	})
}
