package table

import (
	"cmp"
	"strings"

	"earmark/harness/internal/data/sheet"
)

// CSV gives the two numbers of an aside fields of their own. The marks of a row go into a
// last field, "note", after "simulated" where that applies.
func (t *Table) CSV() []byte {
	var heads []string
	for _, column := range t.Columns {
		column.Head = cmp.Or(column.Field, column.Head)
		heads = append(heads, column.Head)
		switch name := strings.TrimSuffix(column.Head, " (%)"); column.Kind {
		case Intervals:
			heads = append(heads, column.Head+" low", column.Head+" high")
		case Shares:
			heads = append(heads, name+" errors", name+" trials")
		}
	}
	records := [][]string{append(heads, "note")}
	for row := range t.Len() {
		records = append(records, t.record(row))
	}
	return sheet.Encode(records)
}

func (t *Table) record(row int) []string {
	var fields, notes []string
	if t.Simulated {
		notes = append(notes, "simulated")
	}
	for _, mark := range t.Marks {
		notes = append(notes, mark.Word)
	}
	for _, column := range t.Columns {
		cell := column.Cells[row]
		fields = append(fields, cmp.Or(cell.Field, cell.Value))
		prefix := ""
		if column.Kind.Bracketed() {
			fields = append(fields, cell.Aside[:]...)
			prefix = cmp.Or(column.Field, column.Head) + ": "
		}
		for _, mark := range cell.Marks {
			notes = append(notes, prefix+mark.Word)
		}
	}
	return append(fields, strings.Join(notes, "; "))
}
