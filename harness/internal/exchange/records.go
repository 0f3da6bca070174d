package exchange

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"earmark/harness/internal/sheet"
)

// header finds the line that has most of these column names. It has no cells if no line has enough.
func (f *file) header(names []string, enough int) sheet.Header {
	known := func(cells []string) int {
		return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return columnOf(cells, name) < 0 }))
	}
	header := sheet.FindHeader(string(f.opening()), known)
	if known(header.Cells) < enough {
		return sheet.Header{}
	}
	return header
}

func columnOf(header []string, name string) int {
	return slices.IndexFunc(header, func(head string) bool { return strings.EqualFold(strings.TrimSpace(head), name) })
}

// eachRecord calls begin with the header, and read with every later line that is not blank.
// The fields are valid only during the call.
func (f *file) eachRecord(header sheet.Header, begin func(header []string) error, read func(record) error) error {
	r := csv.NewReader(f.text)
	r.ReuseRecord, r.FieldsPerRecord = true, -1
	r.Comma, r.TrimLeadingSpace = header.Separator, header.Separator != '\t'
	_, err := f.text.Discard(header.Start)
	for width := 0; err == nil; {
		var fields []string
		if fields, err = r.Read(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		f.line, _ = r.FieldPos(0)
		f.line += header.Line - 1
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
