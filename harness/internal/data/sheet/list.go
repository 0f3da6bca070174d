package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// brackets are those of Python, NumPy, R, MATLAB and SQL.
	brackets       = regexp.MustCompile(`(?s)^(?:array|tensor|c)?[\[({]+(.*?)[\])}]+(?:, dtype=.*)?$`)
	numpyScalar    = regexp.MustCompile(`np\.\w+\(|\)`)
	withThousands  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, ]\d{3}){1,3}([.,]\d+)?$`)
	listSeparators = strings.NewReplacer(", ", " ", ",\n", " ", ";", " ", "|", " ")
)

// splitList returns the items of a cell such as [1, 2], "1 2 3" or "0,5;0,6;0,7".
func splitList(cell string) (items []string, bracketed bool) {
	if inner := brackets.FindStringSubmatch(cell); inner != nil {
		cell, bracketed = numpyScalar.ReplaceAllString(inner[1], ""), true
	}
	if items = strings.Fields(listSeparators.Replace(cell)); len(items) == 1 {
		items = strings.Split(strings.TrimSuffix(items[0], ","), ",")
	}
	return items, bracketed
}

// isList wants three numbers where there are no brackets, as two may be one with a decimal comma.
func isList(cell string) bool {
	items, bracketed := splitList(cell)
	if len(items) == 0 || !isNumber(items[0]) || !isNumber(items[len(items)-1]) {
		return false
	}
	if bracketed {
		return len(items) > 1 || cell[0] != '(' // which is how accountants write a negative number
	}
	hasText := slices.ContainsFunc(items, func(item string) bool { return !isNumber(item) })
	return len(items) >= 3 && !hasText && !withThousands.MatchString(cell)
}

func isNumber(cell string) bool {
	_, ok := Number(cell)
	return ok
}

// IsNumeric reports whether a cell holds a number, or a list of them.
func IsNumeric(cell string) bool { return isNumber(cell) || isList(cell) }

// Spread adds the columns NAME[1], NAME[2] and so on for a column of lists, and returns them.
// For any other column it returns that one. The remedy is for lists of unequal length.
func (s *Sheet) Spread(column int, remedy string) ([]int, error) {
	first := s.Rows[0]
	if isNumber(first.Cells[column]) ||
		!slices.ContainsFunc(s.Rows, func(row Row) bool { return isList(row.Cells[column]) }) {
		return []int{column}, nil
	}
	name := s.Header.Cells[column]
	items, _ := splitList(first.Cells[column])
	if width := len(s.Header.Cells) + len(items); width > MaxColumns || width*len(s.Rows) > MaxCells {
		return nil, s.Errorf(first, "with the lists in %q, the table passes the limit of %d columns or %d cells",
			name, MaxColumns, MaxCells)
	}
	var columns []int
	for i := range items {
		columns = append(columns, len(s.Header.Cells))
		s.Header.Cells = append(s.Header.Cells, fmt.Sprintf("%s[%d]", name, i+1))
	}
	for i, row := range s.Rows {
		items, _ := splitList(row.Cells[column])
		if len(items) != len(columns) {
			return nil, s.Errorf(row, "the column %q lists %d numbers, but %d on line %d; %s",
				name, len(items), len(columns), first.Line, remedy)
		}
		s.Rows[i].Cells = append(row.Cells, items...)
	}
	return columns, nil
}
