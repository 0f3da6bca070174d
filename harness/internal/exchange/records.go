package exchange

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// header returns the first line that looks like a format's header, and where that line starts.
func (f *file) header(looks *regexp.Regexp) (header []byte, start int) {
	for line := range bytes.Lines(f.opening()) {
		if looks.Match(line) {
			return line, start
		}
		start += len(line)
	}
	return nil, 0
}

// openCSV skips what stands above the header, and reports how many lines that is.
func (f *file) openCSV(looks *regexp.Regexp) (r *csv.Reader, skipped int, err error) {
	header, start := f.header(looks)
	r = csv.NewReader(f.text)
	r.ReuseRecord, r.FieldsPerRecord = true, -1
	r.Comma = rune(slices.MaxFunc([]byte(",;\t|"), func(a, b byte) int {
		return bytes.Count(header, []byte{a}) - bytes.Count(header, []byte{b})
	}))
	r.TrimLeadingSpace = r.Comma != '\t'
	skipped = bytes.Count(f.opening()[:start], []byte{'\n'})
	_, err = f.text.Discard(start)
	return r, skipped, err
}

// eachRecord calls begin with the header, and read with every later line that is not blank.
// The fields are valid only during the call.
func (f *file) eachRecord(looks *regexp.Regexp, begin func(header []string) error, read func(record) error) error {
	r, skipped, err := f.openCSV(looks)
	for width := 0; err == nil; {
		var fields []string
		if fields, err = r.Read(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		f.line, _ = r.FieldPos(0)
		f.line += skipped
		switch {
		case width == 0:
			width, err = len(fields), begin(fields)
		case !slices.ContainsFunc(fields, func(field string) bool { return strings.TrimSpace(field) != "" }):
		case len(fields) != width:
			err = f.errorf("the line has %d fields, and the header %d", len(fields), width)
		default:
			err = read(record{fields, r.Comma})
		}
	}
	return err
}

// record is a line of CSV.
type record struct {
	fields []string
	comma  rune
}

// field is empty for the column -1.
func (r record) field(column int) string {
	if column < 0 {
		return ""
	}
	return strings.TrimSpace(r.fields[column])
}

// number spells a field as Go reads numbers. An empty one is NaN.
func (r record) number(column int) string {
	text := cmp.Or(r.field(column), "nan")
	if r.comma == ';' {
		return strings.Replace(text, ",", ".", 1) // spreadsheets choose semicolons because of decimal commas
	}
	return text
}
