package keylog

import (
	"bufio"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"earmark/harness/internal/data/sheet"
)

// sampled is how many lines, the header and what stands above it included, show a file's layout.
const sampled = sheet.MaxPreamble + 200

// file streams a log. It is not read as CSV, since loggers seldom quote a key that is a comma or a quotation mark.
type file struct {
	*layout
	path     string
	lines    *bufio.Scanner
	ahead    []string // read, but not yet given out
	line     int
	firstRow int // its line
	err      error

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
	opened, err := os.Open(path)
	if err != nil {
		return nil // whoever reads it next reports that
	}
	defer opened.Close() //nolint:errcheck // it is only read
	f, err := begin(opened, sheets)
	if err != nil {
		return nil
	}
	return &f.Header
}

// begin reads as far as it takes to find the layout.
func begin(opened *os.File, sheets []string) (*file, error) {
	content, _, err := sheet.Unpack(opened, sheets, func(cells []string) int { return byName(cells).count() })
	if err != nil {
		return nil, err
	}
	f := &file{path: opened.Name(), lines: bufio.NewScanner(unicode.UTF8.NewDecoder().Reader(sheet.Decoded(content)))}
	f.lines.Buffer(nil, sheet.MaxLineBytes)
	for len(f.ahead) < sampled && f.lines.Scan() {
		f.ahead = append(f.ahead, f.lines.Text())
	}
	f.layout, f.line = findLayout(f.ahead)
	f.ahead, f.firstRow, f.numbers = f.ahead[f.line:], f.line+1, map[[2]string]int32{}
	if f.fail(f.lines.Err()); f.err == nil && f.layout == nil {
		f.err = fmt.Errorf("%s is no key log, which has the columns key, down and up, or key, event and time", f.path)
	}
	return f, f.err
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
