package sheet

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"earmark/harness/internal/base/lfs"
)

// Page is a text file, or one sheet of a workbook as CSV.
type Page struct {
	File       string
	Sheet      string // only where it was asked for by name
	Text       string
	header     Header
	known      int    // names in the header
	uncomputed string // the place of its first formula without a value
}

func newPage(file, text string, known Known) Page {
	header := FindHeader(text, known)
	return Page{File: file, Text: text, header: header, known: known(header.Cells)}
}

// Name is for messages.
func (p Page) Name() string {
	if p.Sheet == "" {
		return p.File
	}
	return p.File + "[" + p.Sheet + "]"
}

// ReadFile reads a regular file within [MaxBytes].
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, MaxBytes>>20)
	}
	return os.ReadFile(path)
}

const saveAgain = `save it as a plain .xlsx, or as "CSV UTF-8"`

// IsWorkbook reports whether a file begins as a workbook of any age does.
func IsWorkbook(content []byte) bool { return isArchive(content) || isOldWorkbook(content) }

func isArchive(content []byte) bool     { return bytes.HasPrefix(content, []byte("PK\x03\x04")) }
func isOldWorkbook(content []byte) bool { return bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")) }

// Decode returns a file's pages. The sheets apply to a workbook, as in [ReadAll].
func Decode(file string, content []byte, sheets []string, known Known) (_ []Page, warnings []string, _ error) {
	switch {
	case lfs.IsPointer(content):
		return nil, nil, fmt.Errorf("%s: %w", file, lfs.ErrPointer)
	case isArchive(content):
		return workbookPages(file, content, sheets, known)
	case isOldWorkbook(content):
		return nil, nil, fmt.Errorf("%s is an old .xls workbook, or one with a password; %s", file, saveAgain)
	}
	text, err := Text(file, content, `save it as "CSV UTF-8"`)
	if err != nil {
		return nil, nil, err
	}
	return []Page{newPage(file, text, known)}, nil, nil
}

// Text returns UTF-8 with Unix line ends. The remedy is for another encoding.
func Text(file string, content []byte, remedy string) (string, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case strings.Contains(line, "\uFFFD"), strings.Contains(line, "\x00"):
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text; %s", file, number, remedy)
		case len(line) > MaxLineBytes:
			return "", fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", file, number, MaxLineBytes>>20)
		}
	}
	return text, nil
}

// MaxPreamble is how many lines may stand above the header.
const MaxPreamble = 100

// Header is the line of column names.
type Header struct {
	Row
	Separator  rune
	Start, End int // where the line lies in the text, in bytes
}

// FindHeader returns the first of the lines in which known counts the most column names. Among
// lines with as many, a wider one wins over a title or a note. It has no cells if the text has none.
func FindHeader(text string, known Known) Header {
	var best Header
	mostNames, number, start := -1, 0, 0
	for line := range strings.Lines(text) {
		number++
		if number > MaxPreamble+1 {
			break
		}
		separators := ",;\t|"
		if strings.ContainsAny(line, ";\t") && strings.Trim(line, "0123456789+-.,eE;\t \n") == "" {
			separators = ";\t" // the commas are decimal marks
		}
		for _, separator := range separators {
			cells, err := newReader(line, separator).Read()
			cells = trim(cells)
			if err != nil || len(cells) == 0 {
				continue
			}
			names := known(cells)
			wider := len(cells) > len(best.Cells) && (names > 0 || len(best.Cells) < 3)
			if names > mostNames || names == mostNames && wider {
				mostNames = names
				best = Header{Row{Line: number, Cells: cells}, separator, start, start + len(line)}
			}
		}
		start += len(line)
	}
	return best
}
