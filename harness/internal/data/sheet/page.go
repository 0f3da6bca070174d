package sheet

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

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

const saveAgain = `save it as a plain .xlsx, or as "CSV UTF-8"`

func isArchive(content []byte) bool     { return bytes.HasPrefix(content, []byte("PK\x03\x04")) }
func isOldWorkbook(content []byte) bool { return bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")) }

// readPages reads a file. The sheets apply to a workbook, as in [ReadAll].
func readPages(file string, sheets []string, known Known) (_ []Page, warnings []string, _ error) {
	content, err := ReadFile(file)
	switch {
	case err != nil:
		return nil, nil, err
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

// Unpack returns a file's content as it is or, if that is a workbook, one of its sheets as CSV.
func Unpack(file *os.File, sheets []string, known Known) (_ io.Reader, warnings []string, _ error) {
	content := bufio.NewReader(file)
	if start, _ := content.Peek(4); !isArchive(start) && !isOldWorkbook(start) { // a shorter file is neither
		return content, nil, nil
	}
	pages, warnings, err := readPages(file.Name(), sheets, known)
	if err != nil {
		return nil, nil, err
	}
	if len(pages) > 1 {
		return nil, nil, fmt.Errorf("%s is read as one sheet; name one in dataset.sheets", file.Name())
	}
	return strings.NewReader(pages[0].Text), warnings, nil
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
