package exchange

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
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
