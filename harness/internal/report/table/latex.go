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
func (t *Table) LaTeX() []byte {
	t = t.spelt()
	if len(t.Rows) > 1 && len(t.Blocks(charactersAcross)) > 1 {
		t.MoveConstantsToNote(t.Keys + 1)
	}
	var out bytes.Buffer
	out.WriteString("% Needs \\usepackage{booktabs}.\n")
	caption, blocks, heads := t.Caption(), t.Blocks(charactersAcross), make([]latexHead, len(t.Columns))
	for i := range heads {
		heads[i] = t.latexHead(i)
	}
	for first := 0; first == 0 || first < len(t.Rows); first += rowsOnAPage {
		if first > 0 {
			out.WriteString("\\clearpage\n") // LaTeX can hold only so many floats back
		}
		for _, block := range blocks {
			t.writeFloat(&out, caption, heads, block, t.Rows[first:min(first+rowsOnAPage, len(t.Rows))])
			caption, t.Note, t.moved = t.Caption()+", continued", "", nil
		}
	}
	return out.Bytes()
}

// spelt returns a copy of the table with its cells as pdflatex will show them, so that their widths are known.
func (t *Table) spelt() *Table {
	spelt := *t
	spelt.Columns = slices.Clone(t.Columns)
	spelt.Rows = slice.Map(t.Rows, func(row []Cell) []Cell {
		return slice.Map(row, func(cell Cell) Cell {
			cell.Value = spell(cell.Value)
			return cell
		})
	})
	return &spelt
}

// latexHead is a column's specification and its heading.
type latexHead struct{ alignment, text string }

func (t *Table) latexHead(i int) latexHead {
	kind := t.Columns[i].Kind
	head := latexHead{alignment: [...]string{Words: "l", Numbers: "r", Intervals: "c", Shares: "c"}[kind]}
	upper, lower := t.head(i)
	head.text = latex(lower)
	if upper != "" {
		const twoLines = `\begin{tabular}[b]{@{}%s@{}}%s\\%s\end{tabular}`
		head.text = fmt.Sprintf(twoLines, head.alignment, latex(upper), head.text)
	}
	if kind.Bracketed() {
		head = latexHead{`r@{ }l`, `\multicolumn{2}{c}{` + head.text + `}`}
	} else if widest(t.textCells(i)) >= widestWords {
		head.alignment = `p{0.45\linewidth}`
	}
	return head
}

func (t *Table) writeFloat(out *bytes.Buffer, caption string, columns []latexHead, block []int, rows [][]Cell) {
	var alignment string
	var heads []string
	for _, i := range block {
		alignment, heads = alignment+columns[i].alignment, append(heads, columns[i].text)
	}
	fmt.Fprintf(out, "\\begin{table}[htbp]\n\\centering\n\\caption{%s}\n", latex(caption))
	out.WriteString("\\smallskip\\footnotesize\\setlength{\\tabcolsep}{4pt}\n")
	fmt.Fprintf(out, "\\begin{tabular}{@{}%s@{}}\n", alignment)
	fmt.Fprintf(out, "\\toprule\n%s \\\\\n\\midrule\n", strings.Join(heads, " & "))
	for _, row := range rows {
		var cells []string
		for _, i := range block {
			if cell, kind := row[i], t.Columns[i].Kind; kind.Bracketed() {
				cells = append(cells, latexNumber(cell.Shown(kind)), latexNumber(cell.Bracket(kind)+cell.Signs()))
			} else {
				cells = append(cells, latex(cell.whole(kind)))
			}
		}
		fmt.Fprintf(out, "%s \\\\\n", strings.Join(cells, " & "))
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	for _, note := range t.notesOn(block, rows, false) {
		fmt.Fprintf(out, "\\par\\smallskip\\parbox{\\linewidth}{%s}\n", latex(note))
	}
	out.WriteString("\\end{table}\n")
}

var latexSymbols = map[rune]string{
	'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '{': `\{`, '}': `\}`,
	'\\': `\textbackslash{}`, '^': `\textasciicircum{}`, '~': `\textasciitilde{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{"}`, '`': "{`}",
	'–': `\textendash{}`, '—': `\textemdash{}`, '…': `\dots{}`, '†': `\dag{}`, '‡': `\ddag{}`, '§': `\S{}`, '¶': `\P{}`,
	'×': `$\times$`, '±': `$\pm$`, 'µ': `$\mu$`, '’': `'`,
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
