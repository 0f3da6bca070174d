// Package sheet reads CSV files and .xlsx workbooks as people save them, and writes CSV that is safe to open.
package sheet

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"earmark/harness/internal/base/lfs"
)

// Limits on one file.
const (
	MaxBytes     = 1 << 30
	MaxCells     = 100_000_000
	MaxColumns   = 100_000
	MaxLineBytes = 4 << 20
)

// Sheet is a table of text. Its cells are trimmed, and each row is as long as the header.
type Sheet struct {
	Name      string // of the file
	Header    Row
	Rows      []Row // at least one
	separator rune
}

// Row is the cells of one line.
type Row struct {
	Line  int
	Cells []string
}

// Read reads a file. Its header is the first of the lines in which known finds the most column names.
func Read(path string, known func(cells []string) int) (*Sheet, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is larger than the limit for a table, %d MiB", path, MaxBytes>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, content, known)
}

// parse is [Read] for a file's content.
func parse(name string, content []byte, known func(cells []string) int) (*Sheet, error) {
	s := &Sheet{Name: name}
	text, err := s.decode(content, known)
	if err != nil {
		return nil, err
	}
	header := FindHeader(text, known)
	s.Header, s.separator = header.Row, header.Separator
	body := text[header.End:]
	switch {
	case len(s.Header.Cells) == 0:
		return nil, fmt.Errorf("%s is empty; it needs a line of column names, then a row for each take", name)
	case len(s.Header.Cells) > MaxColumns:
		return nil, s.Errorf(s.Header, "more than the limit of %d columns", MaxColumns)
	case len(s.Header.Cells)*strings.Count(body, "\n") > MaxCells:
		return nil, fmt.Errorf("%s has more than the limit of %d cells", name, MaxCells)
	}
	if err := s.readRows(body); err != nil {
		return nil, err
	}
	if len(s.Rows) == 0 {
		return nil, s.Errorf(s.Header, "there are no rows below the header")
	}
	last := s.Rows[len(s.Rows)-1]
	if first := last.Cells[slices.IndexFunc(last.Cells, filled)]; summary.MatchString(first) {
		return nil, s.Errorf(last, "%q looks like a summary of the rows above; delete the row", first)
	}
	return s, nil
}

var summary = regexp.MustCompile(`(?i)^((grand )?totals?|sum|average|mean):?$`)

// Errorf blames a row.
func (s *Sheet) Errorf(row Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.Name, row.Line, fmt.Sprintf(format, args...))
}

const saveAgain = `save it as a plain .xlsx, or as "CSV UTF-8"`

// decode returns UTF-8 with Unix line ends.
func (s *Sheet) decode(content []byte, known func(cells []string) int) (string, error) {
	switch {
	case lfs.IsPointer(content):
		return "", fmt.Errorf("%s: %w", s.Name, lfs.ErrPointer)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return workbookText(s.Name, content, known)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return "", fmt.Errorf("%s is an old .xls workbook, or one with a password; %s", s.Name, saveAgain)
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil {
		return "", fmt.Errorf("%s: %w", s.Name, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	var row Row
	for line := range strings.Lines(text) {
		row.Line++
		switch {
		case strings.Contains(line, string(utf8.RuneError)), strings.Contains(line, "\x00"):
			return "", s.Errorf(row, `this is not UTF-8 text; save it as "CSV UTF-8"`)
		case len(line) > MaxLineBytes:
			return "", s.Errorf(row, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
		}
	}
	return text, nil
}

func filled(cell string) bool { return cell != "" }
