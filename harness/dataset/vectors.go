package dataset

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/sheet"
)

// ReadVectors reads those columns from each row of a table that need not say whose
// rows they are. The takes have only a Path and Values.
func ReadVectors(path string, names []string) ([]Take, error) {
	find := func(cells []string, name string) int {
		return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) })
	}
	s, err := sheet.Read(path, func(cells []string) int {
		return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return find(cells, name) < 0 }))
	})
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(names))
	for i, name := range names {
		if columns[i] = find(s.Header.Cells, name); columns[i] < 0 {
			return nil, s.Errorf(s.Header, "there is no column %q", name)
		}
	}
	takes := make([]Take, len(s.Rows))
	for i, row := range s.Rows {
		takes[i].Path = path + ":" + strconv.Itoa(row.Line)
		for _, column := range columns {
			value, ok := sheet.Number(row.Cells[column])
			if !ok {
				return nil, s.Errorf(row, "the column %q holds %q, not a number", s.Header.Cells[column], row.Cells[column])
			}
			takes[i].Values = append(takes[i].Values, float32(value))
		}
	}
	return takes, s.CheckCommas(columns)
}
