// Package sheet reads CSV files and .xlsx workbooks as people save them, and writes CSV that is safe to open.
package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
)

// Limits on one table.
const (
	MaxBytes     = 1 << 30
	MaxCells     = 100_000_000
	MaxColumns   = 100_000
	MaxLineBytes = 4 << 20
)

// Sheet is a table of text. Its cells are trimmed, and each row is as long as the header.
type Sheet struct {
	Name      string // of the first file
	Header    Row
	Rows      []Row  // at least one
	Pages     []Page // that the rows come from
	Warnings  []string
	separator rune
}

// Row is the cells of one line.
type Row struct {
	Line  int
	Cells []string
	Page  int
}

// Known counts the column names that the caller knows among a line's cells. The header has the most.
type Known func(cells []string) int

// ReadAll reads files as one table, matching their columns by name. Of a workbook it reads the
// named sheets or, without names, the only one that could be the table.
func ReadAll(paths, sheets []string, known Known) (*Sheet, error) {
	s := &Sheet{Name: paths[0]}
	for _, path := range paths {
		pages, warnings, err := readPages(path, sheets, known)
		if err != nil {
			return nil, err
		}
		s.Pages, s.Warnings = append(s.Pages, pages...), append(s.Warnings, warnings...)
	}
	headerless := s.lacksHeaders()
	for i := range s.Pages {
		page, err := s.Pages[i].parse(headerless)
		if err != nil {
			return nil, err
		}
		s.Pages[i].Text = ""
		if err := s.add(page, i); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// lacksHeaders tells first lines of data from headers of numbers, which are the same on every page.
func (s *Sheet) lacksHeaders() bool {
	differ := false
	for _, page := range s.Pages {
		if !slices.ContainsFunc(page.header.Cells, IsNumeric) || page.known > 0 {
			return false
		}
		differ = differ || !slices.Equal(page.header.Cells, s.Pages[0].header.Cells)
	}
	return differ
}

func (p Page) parse(headerless bool) (*Sheet, error) {
	s := &Sheet{Name: p.Name(), Header: p.header.Row, separator: p.header.Separator}
	body := p.Text[p.header.End:]
	if headerless {
		body, s.Header = p.Text[p.header.Start:], Row{Line: p.header.Line - 1, Cells: Unnamed(len(p.header.Cells))}
	}
	switch {
	case len(s.Header.Cells) == 0:
		return nil, fmt.Errorf("%s is empty; it needs a line of column names, then a row for each take", s.Name)
	case len(s.Header.Cells) > MaxColumns:
		return nil, s.Errorf(s.Header, "more than the limit of %d columns", MaxColumns)
	case len(s.Header.Cells)*strings.Count(body, "\n") > MaxCells:
		return nil, fmt.Errorf("%s has more than the limit of %d cells", s.Name, MaxCells)
	}
	if err := s.readRows(body); err != nil {
		return nil, err
	}
	if len(s.Rows) == 0 {
		return nil, s.Errorf(s.Header, "there are no rows below the header")
	}
	last := s.Rows[len(s.Rows)-1]
	if first := last.Cells[slices.IndexFunc(last.Cells, filled)]; summary.MatchString(first) {
		return nil, s.Errorf(last, "%q looks like a summary of the rows above; delete the row", first)
	}
	return s, nil
}

// Unnamed stands in for the header of a table that has none.
func Unnamed(columns int) []string {
	names := make([]string, columns)
	for i := range names {
		names[i] = "column" + strconv.Itoa(i+1)
	}
	return names
}

var summary = regexp.MustCompile(`(?i)^((grand )?totals?|sum|average|mean):?$`)

// add appends the rows of the page of that number. Where a page lacks a column, its cells are empty.
func (s *Sheet) add(page *Sheet, number int) error {
	if number == 0 {
		s.Header, s.Rows, s.separator = page.Header, page.Rows, page.separator
		return nil
	}
	places := make([]int, len(page.Header.Cells))
	for i, name := range page.Header.Cells {
		if i < len(s.Header.Cells) && s.Header.Cells[i] == name {
			places[i] = i
		} else {
			places[i] = s.Column(name)
		}
	}
	if len(s.Header.Cells)*(len(s.Rows)+len(page.Rows)) > MaxCells {
		return fmt.Errorf("with %s, the table has more than the limit of %d cells", page.Name, MaxCells)
	}
	for _, row := range page.Rows {
		cells := make([]string, len(s.Header.Cells))
		for i, cell := range row.Cells {
			cells[places[i]] = cell
		}
		s.Rows = append(s.Rows, Row{row.Line, cells, number})
	}
	return nil
}

// Find returns the column of that name in any case, or -1.
func (s *Sheet) Find(name string) int { return find(s.Header.Cells, name) }

func find(cells []string, name string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
}

// Column is [Sheet.Find], but adds an empty column where there is none.
func (s *Sheet) Column(name string) int {
	if column := s.Find(name); column >= 0 {
		return column
	}
	s.Header.Cells = append(s.Header.Cells, name)
	for i := range s.Rows {
		s.Rows[i].Cells = append(s.Rows[i].Cells, "")
	}
	return len(s.Header.Cells) - 1
}

// Cells returns those of a column.
func (s *Sheet) Cells(column int) []string {
	return slice.Map(s.Rows, func(row Row) string { return row.Cells[column] })
}

// Lacks reports whether the row's page has no such column.
func (s *Sheet) Lacks(row Row, column int) bool {
	return find(s.Pages[row.Page].header.Cells, s.Header.Cells[column]) < 0
}

// Errorf blames a row.
func (s *Sheet) Errorf(row Row, format string, args ...any) error {
	name := s.Name
	if s.Pages != nil {
		name = s.Pages[row.Page].Name()
	}
	return fmt.Errorf("%s:%d: %s", name, max(1, row.Line), fmt.Sprintf(format, args...))
}

func filled(cell string) bool { return cell != "" }
