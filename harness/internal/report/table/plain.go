package table

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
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

var markdownSyntax = regexp.MustCompile("[\\\\`*_<>|&~$]|\\]\\(")

// Markdown writes a pipe table between its caption and its notes.
func (t *Table) Markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "**%s**\n\n", markdown(t.Caption()))
	line := func(cell func(Column) string) {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(slice.Map(t.Columns, cell), " | "))
	}
	line(func(c Column) string { return markdown(c.Head) })
	line(func(c Column) string {
		if c.Kind == Words {
			return ":--"
		}
		return "--:"
	})
	for row := range t.Len() {
		line(func(c Column) string { return markdown(c.whole(row)) })
	}
	for _, note := range t.Notes(false) {
		fmt.Fprintf(&out, "\n%s\n", markdown(note))
	}
	return out.Bytes()
}

func markdown(text string) string {
	return markdownSyntax.ReplaceAllStringFunc(wording.Printable(text), func(syntax string) string {
		return `\` + strings.Replace(syntax, "(", `\(`, 1)
	})
}
