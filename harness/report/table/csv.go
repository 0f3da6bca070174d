package table

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// CSV gives the two numbers of an aside fields of their own. The marks of a row go into a
// last field, "note", after "simulated" where that applies.
func (t *Table) CSV() []byte {
	var heads []string
	for _, column := range t.Columns {
		heads = append(heads, column.Head)
		switch name := strings.TrimSuffix(column.Head, " (%)"); column.Kind {
		case Intervals:
			heads = append(heads, column.Head+" low", column.Head+" high")
		case Shares:
			heads = append(heads, name+" errors", name+" trials")
		}
	}
	records := [][]string{append(heads, "note")}
	for _, row := range t.Rows {
		records = append(records, t.record(row))
	}
	return Records(records)
}

func (t *Table) record(row []Cell) []string {
	var fields, notes []string
	if t.Simulated {
		notes = append(notes, "simulated")
	}
	for i, cell := range row {
		fields = append(fields, cell.Value)
		prefix := ""
		if t.Columns[i].Kind.Bracketed() {
			fields = append(fields, cell.Aside[:]...)
			prefix = t.Columns[i].Head + ": "
		}
		for _, mark := range cell.Marks {
			notes = append(notes, prefix+mark.Word)
		}
	}
	return append(fields, strings.Join(notes, "; "))
}

var (
	formula  = regexp.MustCompile(`^\s*[-+=@]`)
	quantity = regexp.MustCompile(`^[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)? ?(%|[A-Za-z]*)$`)
)

// Records writes CSV in which no field is a spreadsheet's formula: such a one gets a
// leading apostrophe. Quantities such as -5 and -5dB stay as they are.
func Records(records [][]string) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for _, record := range records {
		record = slices.Clone(record)
		for i, field := range record {
			if formula.MatchString(field) && !quantity.MatchString(field) {
				record[i] = "'" + field
			}
		}
		_ = writer.Write(record) // a buffer takes everything
	}
	writer.Flush()
	return out.Bytes()
}
