package source

import (
	"strconv"

	"earmark/harness/dataset"
	"earmark/harness/internal/data/sheet"
)

// ReadVectors reads those columns from each row of a table that need not say whose
// rows they are. The takes have only a Path and Values.
func ReadVectors(path string, names []string) ([]dataset.Take, error) {
	s, columns, err := sheet.ReadColumns(path, names, "")
	if err != nil {
		return nil, err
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
