package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

var spacedQuote = regexp.MustCompile(`(?m)" +([,;\t|]|$)`)

func newReader(text string, separator rune) *csv.Reader {
	if strings.Contains(text, `" `) {
		text = spacedQuote.ReplaceAllString(text, `"$1`)
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// readRows reads what lies below the header. Spreadsheets quote the cells of a tab-separated
// file as in CSV, but most programs do not, and then a quotation mark is just text.
func (s *Sheet) readRows(body string) error {
	rows, err := s.splitQuoted(body)
	if err != nil && s.separator == '\t' {
		rows, err = s.splitAtTabs(body), nil
	}
	if err != nil {
		return err
	}
	width := len(s.Header.Cells)
	s.Rows = rows[:0]
	for _, row := range rows {
		first := row.Cells[0]
		isRemark := len(row.Cells) == 1 && (strings.HasPrefix(first, "#") || strings.HasPrefix(first, "```"))
		row.Cells = trim(row.Cells)
		switch {
		case len(row.Cells) == 0, isRemark, slices.Equal(row.Cells, s.Header.Cells):
			continue
		case len(row.Cells) > width:
			return s.Errorf(row, "%d cells stand under %d column names; a cell with %q in it needs quotation marks",
				len(row.Cells), width, s.separator)
		}
		row.Cells = append(row.Cells, make([]string, width-len(row.Cells))...)
		s.Rows = append(s.Rows, row)
	}
	return nil
}

func (s *Sheet) splitQuoted(body string) ([]Row, error) {
	const unmatched = `a quotation mark is unmatched; write one that is part of a cell as in "5"" disc"`
	var rows []Row
	reader := newReader(body, s.separator)
	for {
		cells, err := reader.Read()
		if problem, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, s.Errorf(Row{Line: s.Header.Line + problem.StartLine}, unmatched)
		}
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		line, _ := reader.FieldPos(0)
		row := Row{Line: s.Header.Line + line, Cells: cells}
		if slices.ContainsFunc(cells, s.holdsRows) {
			return nil, s.Errorf(row, "a quoted cell runs on into the rows below, so "+unmatched)
		}
		rows = append(rows, row)
	}
}

// holdsRows tells a remark of several lines from the rows that lie between two stray quotation marks.
func (s *Sheet) holdsRows(cell string) bool {
	_, later, severalLines := strings.Cut(cell, "\n")
	if !severalLines || brackets.MatchString(cell) && isList(cell) {
		return false
	}
	if s.separator == '\t' {
		return strings.Contains(cell, "\t")
	}
	fillsRow := func(text string) bool { return strings.Count(text, string(s.separator)) >= len(s.Header.Cells)-1 }
	lines := strings.Split(later, "\n")
	return slices.ContainsFunc(lines, fillsRow) || len(lines) == 1 && fillsRow(cell)
}

func (s *Sheet) splitAtTabs(body string) (rows []Row) {
	for line := range strings.SplitSeq(body, "\n") {
		cells := strings.Split(line, "\t")
		for i, cell := range cells {
			if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
				cells[i] = cell[1 : len(cell)-1]
			}
		}
		rows = append(rows, Row{Line: s.Header.Line + len(rows) + 1, Cells: cells})
	}
	return rows
}

// trim removes the spaces around cells, and empty cells from the end.
func trim(cells []string) []string {
	length := 0
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			length = i + 1
		}
	}
	return cells[:length]
}
