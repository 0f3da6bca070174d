package sheet

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Number reads a finite decimal number, written with a point or a comma.
func Number(cell string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		value, err = strconv.ParseFloat(strings.Replace(strings.Replace(cell, ",", ".", 1), "−", "-", 2), 64)
	}
	return value, err == nil && math.Abs(value) <= math.MaxFloat32 && strings.IndexByte(cell, '_') < 0
}

// Vectors returns the numbers in these columns, row by row. The remedy is for a cell that holds none.
func (s *Sheet) Vectors(columns []int, remedy string) ([][]float32, error) {
	vectors, all := make([][]float32, len(s.Rows)), make([]float32, 0, len(s.Rows)*len(columns))
	for i, row := range s.Rows {
		for _, column := range columns {
			value, ok := Number(row.Cells[column])
			if !ok {
				return nil, s.Errorf(row, "the column %q holds %q, not a number; %s", s.Header.Cells[column],
					row.Cells[column], remedy)
			}
			all = append(all, float32(value))
		}
		vectors[i] = slices.Clip(all[i*len(columns):])
	}
	return vectors, s.CheckCommas(columns)
}

var couldBeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// CheckCommas makes sure that the commas in these columns' numbers are decimal marks.
func (s *Sheet) CheckCommas(columns []int) error {
	var commaRow, pointRow Row
	var comma, point string
	certain := s.separator == ';' // what a spreadsheet picks where the comma is the decimal mark
	for _, row := range s.Rows {
		for _, column := range columns {
			switch cell := row.Cells[column]; {
			case strings.IndexByte(cell, ',') >= 0:
				if comma == "" {
					commaRow, comma = row, cell
				}
				certain = certain || !couldBeThousands.MatchString(cell)
			case point == "" && strings.IndexByte(cell, '.') >= 0:
				pointRow, point = row, cell
			}
		}
	}
	const remedy = "save the numbers with decimal points and without thousands separators"
	switch {
	case comma != "" && point != "":
		return s.Errorf(commaRow, "%q has a comma, but %q on line %d has a point; %s", comma, point, pointRow.Line,
			remedy)
	case comma != "" && !certain:
		return s.Errorf(commaRow, "the comma in %q could mark decimals or thousands; %s", comma, remedy)
	}
	return nil
}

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
		s.Rows[i].Cells = append(s.Rows[i].Cells, items...)
	}
	return columns, nil
}

// ReadColumns reads a file whose header has all these names, in any order and case, and returns
// where each one is. A name such as x[2] may be a place in a column of lists. The advice ends the
// error for a name that is missing.
func ReadColumns(path string, names []string, advice string) (s *Sheet, columns []int, err error) {
	s, err = ReadAll([]string{path}, nil, func(cells []string) (known int) {
		for _, name := range names {
			if find(cells, name) >= 0 || find(cells, strings.TrimSuffix(name, "[1]")) >= 0 {
				known++
			}
		}
		return known
	})
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		if lists := s.Find(strings.TrimSuffix(name, "[1]")); lists >= 0 && s.Find(name) < 0 {
			spread, err := s.Spread(lists, "correct it, or delete the row")
			if err != nil {
				return nil, nil, err
			}
			if last := s.Header.Cells[spread[len(spread)-1]]; find(names, last) < 0 {
				return nil, nil, s.Errorf(s.Header, "the lists in %q are longer than expected", s.Header.Cells[lists])
			}
		}
		column := s.Find(name)
		if column < 0 {
			return nil, nil, s.Errorf(s.Header, "there is no column %q%s", name, advice)
		}
		columns = append(columns, column)
	}
	return s, columns, nil
}
