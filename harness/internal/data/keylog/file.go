package keylog

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"earmark/harness/internal/data/sheet"
)

// sampled is how many lines, the header and what stands above it included, show a file's layout.
const sampled = sheet.MaxPreamble + 200

// file streams a log. It is not read as CSV, since loggers seldom quote a key that is a comma or a quotation mark.
type file struct {
	*layout  // nil if the file is no key log
	path     string
	lines    *bufio.Scanner
	ahead    []string // read, but not yet given out
	line     int
	firstRow int // its line
	err      error
	close    func()

	takes []*take
	keyboard
}

// Header is what a log's first lines say of its columns. Where they have no names, they are column1 and so on.
type Header struct {
	Names   []string
	Leading []string // the first columns, as far as they seldom change, and so may say whose the keys are
}

// Recognise returns nil for a file that is no key log.
func Recognise(path string, sheets ...string) *Header {
	f, err := open(path, sheets)
	if err != nil {
		return nil // whoever reads it next reports that
	}
	defer f.close()
	if f.layout == nil {
		return nil
	}
	return &f.Header
}

func open(path string, sheets []string) (*file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &file{path: path, close: func() { _ = opened.Close() }} // it is only read
	text, err := textOf(path, bufio.NewReader(opened), sheets)
	if err == nil {
		err = f.begin(text)
	}
	if err != nil {
		f.close()
	}
	return f, err
}

func textOf(path string, opened *bufio.Reader, sheets []string) (io.Reader, error) {
	if start, _ := opened.Peek(4); !sheet.IsWorkbook(start) { // a shorter file is none
		return transform.NewReader(opened, unicode.BOMOverride(unicode.UTF8.NewDecoder())), nil
	}
	content, err := sheet.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pages, _, err := sheet.Decode(path, content, sheets, func(cells []string) int { return byName(cells).count() })
	if err == nil && len(pages) > 1 {
		err = fmt.Errorf("%s: a key log is one sheet; name one in dataset.sheets", path)
	}
	if err != nil {
		return nil, err
	}
	return strings.NewReader(pages[0].Text), nil
}

func (f *file) begin(text io.Reader) error {
	f.lines = bufio.NewScanner(text)
	f.lines.Buffer(nil, sheet.MaxLineBytes)
	f.lines.Split(splitLines)
	for len(f.ahead) < sampled && f.lines.Scan() {
		f.ahead = append(f.ahead, f.lines.Text())
	}
	if f.layout, f.line = findLayout(f.ahead); f.layout != nil {
		f.ahead, f.firstRow, f.numbers = f.ahead[f.line:], f.line+1, map[[2]string]int32{}
	}
	f.fail(f.lines.Err())
	return f.err
}

// splitLines ends a line as Unix, Windows or an old Mac does.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if at := bytes.IndexByte(data[:end], '\r'); at >= 0 && at+1 < end {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (f *file) next() (line string, ok bool) {
	f.line++
	if len(f.ahead) > 0 {
		line, f.ahead = f.ahead[0], f.ahead[1:]
		return line, true
	}
	ok = f.lines.Scan()
	f.fail(f.lines.Err())
	return f.lines.Text(), ok
}

// rows yields one cell for each column, in memory that the next row reuses.
func (f *file) rows() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var cells []string
		for line, ok := f.next(); ok; line, ok = f.next() {
			cells = f.split(cells[:0], line)
			if f.endsInNewline(cells) {
				rest, _ := f.next()
				cells = f.split(cells[:0], line+"\n"+rest)
			}
			if f.isRemark(cells) || len(cells) == 1 && cells[0] == `"` { // which closes such a key in the last column
				continue
			}
			if cells = f.fit(cells); cells == nil {
				f.fail(fmt.Errorf("the row does not have %d cells, as the others do", len(f.Names)))
			}
			if f.err != nil || !yield(cells) {
				return
			}
		}
	}
}

// fail keeps the first error, and blames the current line.
func (f *file) fail(err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("%s:%d: %w", f.path, max(f.line, 1), err)
	}
}

// split appends a line's cells. A quotation mark is text, unless it and a later one enclose a cell.
func (l *layout) split(cells []string, line string) []string {
	if l.separator == ' ' {
		if cells = append(cells, strings.Fields(line)...); len(cells) == 1 && strings.HasSuffix(line, "  ") {
			return append(cells, " ") // the key
		}
		return cells
	}
	for {
		end := strings.IndexByte(line, l.separator)
		if end < 0 {
			end = len(line)
		}
		cell := line[:end]
		if strings.HasPrefix(strings.TrimLeft(cell, " "), `"`) {
			if inner, length := l.unquote(line); length > 0 {
				cell, end = inner, length
			}
		}
		if cells = append(cells, cell); end == len(line) {
			return cells
		}
		line = line[end+1:]
	}
}

// unquote returns the quoted cell with which a line begins, and its length there. That is 0 if it is not closed.
func (l *layout) unquote(line string) (cell string, length int) {
	start := strings.IndexByte(line, '"') + 1
	for i := start; i < len(line); i++ {
		switch {
		case line[i] == '\t' && l.separator == '\t' && i > start:
			return "", 0
		case strings.HasPrefix(line[i:], `""`):
			i++
		case line[i] == '"':
			rest := strings.TrimLeft(line[i+1:], " ")
			if rest != "" && rest[0] != l.separator {
				return "", 0
			}
			return strings.ReplaceAll(line[start:i], `""`, `"`), len(line) - len(rest)
		}
	}
	return "", 0
}

// endsInNewline reports whether a row is cut in two, as its key is the character of the Enter key.
func (l *layout) endsInNewline(cells []string) bool {
	key := len(cells) - 1
	return key >= 0 && key+1 < len(l.Names) && l.columns[keyRole] == key && !l.isRemark(cells) &&
		(cells[key] == `"` || cells[key] == "")
}

// isRemark holds for an empty line, a comment, and a header that is repeated.
func (l *layout) isRemark(cells []string) bool {
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
		return true
	}
	isComment := strings.HasPrefix(cells[0], "# ") && len(cells) != len(l.Names) ||
		len(cells) == 1 && (cells[0][0] == '#' || strings.HasPrefix(cells[0], "```"))
	return isComment || slices.EqualFunc(cells, l.Names, func(a, b string) bool { return strings.TrimSpace(a) == b })
}

// fit returns a cell for each column, or nil. It mends a row whose key is the separator, or whose end is left out.
func (l *layout) fit(cells []string) []string {
	width := len(l.Names)
	key := l.columns[keyRole]
	if key >= 0 && len(cells) > width && strings.Trim(cells[key]+cells[key+1], " '") == "" {
		cells = slices.Replace(cells, key, key+2, string(l.separator))
	}
	for len(cells) > width && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > width || len(cells) <= max(l.columns[downRole], l.columns[eventRole], l.columns[timeRole]) {
		return nil
	}
	return append(cells, make([]string, width-len(cells))...)
}

func (l *layout) cell(cells []string, r role) string {
	if l.has(r) {
		return cells[l.columns[r]]
	}
	return ""
}
