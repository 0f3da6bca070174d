package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/table"
)

const (
	// pageCharacters is about how many characters of a table fit across the page.
	pageCharacters = 124
	// mostRows of a table are on the page; its files hold them all.
	mostRows = 1000
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
		"describe":  describe,
		"dataLines": dataLines,
		"printable": wording.Printable,
		"lines":     printableLines,
		"words":     func(c table.Column) bool { return c.Kind == table.Words },
		"blocks":    func(t *table.Table) []*table.Table { return t.Part(0, mostRows).Blocks(pageCharacters) },
		"shownRows": func(t *table.Table) int { return min(t.Len(), mostRows) },
		"svg":       func(e *exhibit) template.HTML { return template.HTML(e.svg) }, // its text is escaped already
	}).Parse(pageSource))
)

func (r *report) page(sections []section) ([]byte, error) {
	var out bytes.Buffer
	warnings := r.Warnings
	if r.pseudonyms != nil && len(warnings) > 0 {
		warnings = []string{"This run has " + wording.Count(len(warnings), "warning") +
			". Warnings may name users, so read them in the terminal or in run.json."}
	}
	err := pageTemplate.Execute(&out, struct {
		*report
		Style    template.CSS
		Sections []section
		Warnings []string
	}{r, template.CSS(pageStyle), sections, warnings})
	return out.Bytes(), err
}

func printableLines(text string) string {
	return strings.Join(slice.Map(strings.Split(strings.TrimSpace(text), "\n"), wording.Printable), "\n")
}
