package source

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/sheet"
)

// ReadVectors reads those columns from each row of a table that need not say whose
// rows they are. The takes have only a Path and Values.
func ReadVectors(path string, names []string) ([]dataset.Take, error) {
	find := func(cells []string, name string) int {
		return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	s, err := sheet.Read(path, func(cells []string) int {
		return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return find(cells, name) < 0 }))
	})
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(names))
	for i, name := range names {
		columns[i] = find(s.Header.Cells, name)
		if columns[i] < 0 {
			return nil, s.Errorf(s.Header, "there is no column %q", name)
		}
	}
	vectors, err := s.Vectors(columns, "correct it, or delete the row")
	if err != nil {
		return nil, err
	}
	takes := make([]dataset.Take, len(vectors))
	for i, vector := range vectors {
		takes[i] = dataset.Take{Path: path + ":" + strconv.Itoa(s.Rows[i].Line), Values: vector}
	}
	return takes, nil
}
