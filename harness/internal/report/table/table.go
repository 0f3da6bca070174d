// Package table writes a table of results for a terminal, and as CSV, Markdown and LaTeX.
// Whatever a cell holds stays text in each of them.
package table

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

// Table is a titled grid. Every row has one cell for each column.
type Table struct {
	Title     string
	Note      string // sentences about the whole table
	Marks     []Mark // that hold for every row
	Simulated bool
	Keys      int // how many leading columns name a row
	Columns   []Column
	Rows      [][]Cell

	moved []string // sentences about the columns that were moved to the note
}

// Column is a heading and the kind of the cells beneath it.
type Column struct {
	Head  string
	Field string // its name in CSV, where scripts know it by another than Head
	Note  string // a sentence that explains it
	Kind  Kind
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
	Sign, Word, Meaning string
	Advice              string // for the user of earmark, and so not in the forms that go into a paper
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
	title := t.Title + Cell{Marks: t.Marks}.Signs()
	if t.Simulated {
		return title + " (simulated data)"
	}
	return title
}

// MoveConstantsToNote says once what would be the same in every row, of the columns from the first on.
func (t *Table) MoveConstantsToNote(first int) {
	var constants, notes []string
	for i := first; i < len(t.Columns); i++ {
		column, cell := t.Columns[i], t.Rows[0][i]
		differs := func(row []Cell) bool { return row[i].Value != cell.Value || len(row[i].Marks) > 0 }
		if column.Kind == Numbers && !slices.ContainsFunc(t.Rows, differs) {
			constants = append(constants, column.Head+" = "+cell.Shown(Numbers))
			notes = append(notes, column.Note)
			t.Drop(i)
			i--
		}
	}
	if constants != nil {
		t.moved = slices.Concat(t.moved, []string{"In every row: " + strings.Join(constants, "; ") + "."}, notes)
	}
}

// Notes returns the notes of the table and its columns, then a footnote for each mark that it uses.
func (t *Table) Notes() []string { return t.notesOn(t.allColumns(), t.Rows, true) }

func (t *Table) allColumns() []int {
	all := make([]int, len(t.Columns))
	for i := range all {
		all[i] = i
	}
	return all
}

// notesOn is [Table.Notes] for a part of the table.
func (t *Table) notesOn(columns []int, rows [][]Cell, withAdvice bool) []string {
	sentences := []string{t.Note}
	for _, i := range columns {
		sentences = append(sentences, t.Columns[i].Note)
	}
	sentences = append(sentences, t.moved...)
	isGiven := func(text string) bool { return text != "" }
	notes := []string{strings.Join(slice.Distinct(slice.Filter(sentences, isGiven)), " ")}
	marks := slices.Clone(t.Marks)
	for _, row := range rows {
		for _, i := range columns {
			marks = append(marks, row[i].Marks...)
		}
	}
	for _, mark := range marks {
		note := mark.Sign + " " + mark.Meaning
		if withAdvice && mark.Advice != "" {
			note += " " + mark.Advice
		}
		notes = append(notes, note)
	}
	return slice.Distinct(slice.Filter(notes, isGiven))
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
