package table

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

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
