package table

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"earmark/harness/internal/base/wording"
)

var markdownSyntax = regexp.MustCompile("[\\\\`*_<>|&~$]|\\]\\(")

// Markdown writes a pipe table between its caption and its notes.
func (t *Table) Markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "**%s**\n\n", markdown(t.Caption()))
	line := func(cell func(i int, column Column) string) {
		for i, column := range t.Columns {
			fmt.Fprintf(&out, "| %s ", cell(i, column))
		}
		out.WriteString("|\n")
	}
	line(func(_ int, column Column) string { return markdown(column.Head) })
	line(func(_ int, column Column) string {
		if column.Kind == Words {
			return ":--"
		}
		return "--:"
	})
	for _, row := range t.Rows {
		line(func(i int, column Column) string { return markdown(row[i].whole(column.Kind)) })
	}
	for _, note := range t.notesOn(t.allColumns(), t.Rows, false) {
		fmt.Fprintf(&out, "\n%s\n", markdown(note))
	}
	return out.Bytes()
}

func markdown(text string) string {
	return markdownSyntax.ReplaceAllStringFunc(wording.Printable(text), func(syntax string) string {
		return `\` + strings.Replace(syntax, "(", `\(`, 1)
	})
}
