// Package table writes a table of results for a terminal, and as CSV, Markdown and LaTeX.
// Whatever a cell holds stays text in each of them.
package table

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

// Table is a titled grid. All its columns have the same number of cells.
type Table struct {
	Title     string
	Label     string // for LaTeX's \ref; it holds nothing that needs escaping
	Note      string // sentences about the whole table
	Marks     []Mark // that hold for every row
	Simulated bool
	Columns   []Column
}

// Column is a heading and the cells beneath it.
type Column struct {
	Head  string
	Field string // its name in CSV, where scripts know it by another than Head
	Note  string // a sentence that explains it
	Kind  Kind
	Key   bool // it names the rows, and comes before those that do not
	Cells []Cell
	Tied  bool // it is read with the column before, and never parted from it
}

// Kind decides how a column is aligned, and how many fields it takes in CSV.
type Kind uint8

const (
	Words Kind = iota
	Numbers
	Intervals // numbers with their bounds
	Shares    // rates with their errors and trials
)

// Bracketed reports whether the cells have an aside.
func (k Kind) Bracketed() bool { return k == Intervals || k == Shares }

// Cell is a value, already formatted. An empty one is shown as a dash among numbers.
type Cell struct {
	Value string
	Field string    // its value in CSV, where scripts know it by another than Value
	Aside [2]string // the bounds, or the errors and trials
	Marks []Mark
}

// Mark is a footnote. CSV gives its Word, and the other forms its Sign and Meaning.
type Mark struct {
	Sign, Word, Meaning, Advice string
}

// Len is the number of rows.
func (t *Table) Len() int { return len(t.Columns[0].Cells) }

// Part returns a table of only the rows from first to before end, as far as there are any.
func (t *Table) Part(first, end int) *Table {
	part := *t
	part.Columns = slice.Map(t.Columns, func(c Column) Column {
		c.Cells = c.Cells[first:min(end, len(c.Cells))]
		return c
	})
	return &part
}

// Caption is the title, which says so if the data is simulated.
func (t *Table) Caption() string {
	title := t.Title + Cell{Marks: t.Marks}.Signs()
	if t.Simulated {
		return title + " (simulated data)"
	}
	return title
}

// Notes returns the notes of the table and its columns, then a footnote for each mark that it uses.
// Advice is for the user of earmark, and so not for the forms that go into a paper.
func (t *Table) Notes(withAdvice bool) []string {
	sentences, marks := []string{t.Note}, slices.Clone(t.Marks)
	for _, column := range t.Columns {
		sentences = append(sentences, column.Note)
		for _, cell := range column.Cells {
			marks = append(marks, cell.Marks...)
		}
	}
	notes := []string{paragraph(sentences)}
	for _, mark := range marks {
		if !withAdvice {
			mark.Advice = ""
		}
		notes = append(notes, paragraph([]string{mark.Sign, mark.Meaning, mark.Advice}))
	}
	return given(notes)
}

func paragraph(sentences []string) string { return strings.Join(given(sentences), " ") }

// given has each text once, but for the empty one.
func given(texts []string) []string {
	return slices.DeleteFunc(slice.Distinct(texts), func(text string) bool { return text == "" })
}

// Bracket is a row's aside as people see it.
func (c Column) Bracket(row int) string {
	switch aside := c.Cells[row].Aside; {
	case c.Cells[row].Value == "" || aside[0] == "":
		return ""
	case c.Kind == Shares:
		return "(" + aside[0] + "/" + aside[1] + ")"
	default:
		return "[" + aside[0] + ", " + aside[1] + "]"
	}
}

// Signs is the signs of the cell's marks.
func (c Cell) Signs() string {
	return strings.Join(slice.Map(c.Marks, func(mark Mark) string { return mark.Sign }), "")
}

// Shown is a row's value as people see it.
func (c Column) Shown(row int) string {
	if c.Cells[row].Value == "" && c.Kind != Words {
		return "–"
	}
	return wording.Printable(c.Cells[row].Value)
}

// whole is a row's cell with its bracket and signs.
func (c Column) whole(row int) string {
	return strings.TrimSpace(c.Shown(row)+" "+c.Bracket(row)) + c.Cells[row].Signs()
}
