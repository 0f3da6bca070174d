// Package table writes a table of results for a terminal, and as CSV, Markdown and LaTeX.
// Whatever a cell holds stays text in each of them.
package table

import (
	"slices"
	"strings"

	"earmark/harness/internal/wording"
)

// Table is a titled grid. Every row has one cell for each column.
type Table struct {
	Title     string
	Note      string // sentences that explain the columns
	Simulated bool
	Keys      int // how many leading columns name a row
	Columns   []Column
	Rows      [][]Cell
}

// Column is a heading and the kind of the cells beneath it.
type Column struct {
	Head string
	Kind Kind
	Tied bool // it is read with the column before, and never parted from it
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
	Aside [2]string // the bounds, or the errors and trials
	Marks []Mark
}

// Mark is a footnote. CSV gives its Word, and the other forms its Sign and Meaning.
type Mark struct {
	Sign, Word, Meaning string
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// AddColumn appends a column, with a cell for each row so far.
func (t *Table) AddColumn(column Column, cell func(row int) Cell) {
	t.Columns = append(t.Columns, column)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], cell(i))
	}
}

// Drop removes a column.
func (t *Table) Drop(column int) {
	if column < t.Keys {
		t.Keys--
	}
	t.Columns = slices.Delete(t.Columns, column, column+1)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Delete(row, column, column+1)
	}
}

// Caption is the title, which says so if the data is simulated.
func (t *Table) Caption() string {
	if t.Simulated {
		return t.Title + " (simulated data)"
	}
	return t.Title
}

// Notes returns the table's note, then a footnote for each mark that it uses.
func (t *Table) Notes() []string {
	var notes []string
	if t.Note != "" {
		notes = append(notes, t.Note)
	}
	for _, row := range t.Rows {
		for _, cell := range row {
			for _, mark := range cell.Marks {
				if note := mark.Sign + " " + mark.Meaning; !slices.Contains(notes, note) {
					notes = append(notes, note)
				}
			}
		}
	}
	return notes
}

// Bracket is the cell's aside as people see it in a column of that kind.
func (c Cell) Bracket(kind Kind) string {
	switch {
	case c.Value == "" || c.Aside[0] == "":
		return ""
	case kind == Shares:
		return "(" + c.Aside[0] + "/" + c.Aside[1] + ")"
	}
	return "[" + c.Aside[0] + ", " + c.Aside[1] + "]"
}

// Signs is the signs of the cell's marks.
func (c Cell) Signs() string {
	var signs strings.Builder
	for _, mark := range c.Marks {
		signs.WriteString(mark.Sign)
	}
	return signs.String()
}

// Shown is the value as people see it in a column of that kind.
func (c Cell) Shown(kind Kind) string {
	if c.Value == "" && kind != Words {
		return "–"
	}
	return wording.Printable(c.Value)
}

// whole is the cell with its bracket and signs.
func (c Cell) whole(kind Kind) string {
	return strings.TrimSpace(c.Shown(kind)+" "+c.Bracket(kind)) + c.Signs()
}
