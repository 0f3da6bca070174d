package sheet

import (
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
