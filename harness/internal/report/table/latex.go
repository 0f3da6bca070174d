package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

const (
	rowsOnAPage = 36
	// charactersAcross is about how many of \footnotesize fill an article's line.
	charactersAcross = 92
)

// LaTeX writes floats that need no package but booktabs, and hold only ASCII. A table too
// long or too wide for a page continues in further floats, each with the notes on its own columns.
func (t Table) LaTeX() []byte {
	t.Columns = slice.Map(t.Columns, Column.spelt)
	if t.Len() > 1 && len(t.Blocks(charactersAcross)) > 1 {
		t.moveConstantsToNote()
	}
	out := bytes.NewBufferString("% Needs \\usepackage{booktabs}.\n")
	caption, blocks := t.Caption(), t.Blocks(charactersAcross)
	for first := 0; first < t.Len(); first += rowsOnAPage {
		if first > 0 {
			out.WriteString("\\clearpage\n") // LaTeX can hold only so many floats back
		}
		for _, block := range blocks {
			block.Note, block.Label = t.Note, t.Label
			block.Part(first, first+rowsOnAPage).writeFloat(out, caption)
			caption, t.Note, t.Label = t.Caption()+", continued", "", ""
		}
	}
	return out.Bytes()
}

// moveConstantsToNote says once what would be the same in every row, but for the keys and the first result.
func (t *Table) moveConstantsToNote() {
	first := 1 + slices.IndexFunc(t.Columns, func(c Column) bool { return !c.Key })
	kept := slices.Clone(t.Columns[:first])
	var constants, notes []string
	for _, column := range t.Columns[first:] {
		differs := func(cell Cell) bool { return cell.Value != column.Cells[0].Value || len(cell.Marks) > 0 }
		if column.Kind != Numbers || slices.ContainsFunc(column.Cells, differs) {
			kept = append(kept, column)
			continue
		}
		constants, notes = append(constants, column.Head+" = "+column.Shown(0)), append(notes, column.Note)
	}
	if t.Columns = kept; constants != nil {
		t.Note = paragraph(append([]string{t.Note, "In every row: " + strings.Join(constants, "; ") + "."}, notes...))
	}
}

// spelt has the cells as pdflatex will show them, so that their widths are known.
func (c Column) spelt() Column {
	c.Cells = slices.Clone(c.Cells)
	for i, cell := range c.Cells {
		c.Cells[i].Value = spell(cell.Value)
	}
	return c
}

// latexHead returns a column's specification and its heading.
func (c Column) latexHead() (alignment, text string) {
	alignment = [...]string{Words: "l", Numbers: "r", Intervals: "c", Shares: "c"}[c.Kind]
	upper, lower := c.head()
	if text = latex(lower); upper != "" {
		text = fmt.Sprintf(`\begin{tabular}[b]{@{}%s@{}}%s\\%s\end{tabular}`, alignment, latex(upper), text)
	}
	switch {
	case c.Kind.Bracketed():
		return `r@{ }l`, `\multicolumn{2}{c}{` + text + `}`
	case widest(c.texts()) >= widestWords:
		return `p{0.45\linewidth}`, text
	}
	return alignment, text
}

func (t *Table) writeFloat(out *bytes.Buffer, caption string) {
	alignments, heads := make([]string, len(t.Columns)), make([]string, len(t.Columns))
	for i, column := range t.Columns {
		alignments[i], heads[i] = column.latexHead()
	}
	fmt.Fprintf(out, "\\begin{table}[htbp]\n\\centering\n\\caption{%s}\n", latex(caption))
	if t.Label != "" {
		fmt.Fprintf(out, "\\label{%s}\n", t.Label)
	}
	out.WriteString("\\smallskip\\footnotesize\\setlength{\\tabcolsep}{4pt}\n")
	fmt.Fprintf(out, "\\begin{tabular}{@{}%s@{}}\n", strings.Join(alignments, ""))
	fmt.Fprintf(out, "\\toprule\n%s \\\\\n\\midrule\n", strings.Join(heads, " & "))
	for row := range t.Len() {
		cells := slice.Map(t.Columns, func(c Column) string {
			if c.Kind.Bracketed() {
				return latexNumber(c.Shown(row)) + " & " + latexNumber(c.Bracket(row)+c.Cells[row].Signs())
			}
			return latex(c.whole(row))
		})
		fmt.Fprintf(out, "%s \\\\\n", strings.Join(cells, " & "))
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	for _, note := range t.Notes(false) {
		fmt.Fprintf(out, "\\par\\smallskip\\parbox{\\linewidth}{%s}\n", latex(note))
	}
	out.WriteString("\\end{table}\n")
}

var latexSymbols = map[rune]string{
	'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '{': `\{`, '}': `\}`,
	'\\': `\textbackslash{}`, '^': `\textasciicircum{}`, '~': `\textasciitilde{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{"}`, '`': "{`}",
	'–': `\textendash{}`, '—': `\textemdash{}`, '…': `\dots{}`, '†': `\dag{}`, '‡': `\ddag{}`, '§': `\S{}`,
	'¶': `\P{}`, '×': `$\times$`, '±': `$\pm$`, 'µ': `$\mu$`, '’': `'`,
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'Œ': `\OE{}`,
	'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`, 'ı': `\i{}`,
}

var latexAccents = map[rune]string{
	'\u0300': "\\`", '\u0301': `\'`, '\u0302': `\^`, '\u0303': `\~`, '\u0304': `\=`, '\u0306': `\u`, '\u0307': `\.`,
	'\u0308': `\"`, '\u030A': `\r`, '\u030B': `\H`, '\u030C': `\v`, '\u0323': `\d`, '\u0327': `\c`,
}

func latexNumber(text string) string { return strings.ReplaceAll(latex(text), "-", "$-$") }

// command returns LaTeX for a character beyond ASCII or with a meaning of its own, if its fonts have it.
func command(r rune) string {
	parts := []rune(norm.NFD.String(string(r)))
	if len(parts) == 2 && parts[0] <= unicode.MaxASCII && latexAccents[parts[1]] != "" {
		return fmt.Sprintf("%s{%c}", latexAccents[parts[1]], parts[0])
	}
	return latexSymbols[r]
}

// spell gives the characters that pdflatex's own fonts lack by their code points.
func spell(text string) string {
	lacks := func(r rune) bool { return r > unicode.MaxASCII && command(r) == "" }
	return wording.CodePoints(norm.NFC.String(wording.Printable(text)), lacks)
}

func latex(text string) string {
	var out strings.Builder
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "*") {
		out.WriteString("{}") // or the \\ before would take it for an option
	}
	previous := ' '
	for _, r := range spell(text) {
		if r == '-' && previous == '-' {
			out.WriteString("{}")
		}
		out.WriteString(cmp.Or(command(r), string(r)))
		previous = r
	}
	return out.String()
}
