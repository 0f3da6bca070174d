package sheet

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
)

// ReadColumns reads a file whose header has all these names, in any order and case, and returns
// where each one is. The advice ends the error for a name that is missing.
func ReadColumns(path string, names []string, advice string) (s *Sheet, columns []int, err error) {
	find := func(cells []string) []int {
		return slice.Map(names, func(name string) int {
			return slices.IndexFunc(cells, func(cell string) bool {
				return strings.EqualFold(strings.TrimSpace(cell), name)
			})
		})
	}
	s, err = Read(path, func(cells []string) int {
		return len(slice.Filter(find(cells), func(column int) bool { return column >= 0 }))
	})
	if err != nil {
		return nil, nil, err
	}
	columns = find(s.Header.Cells)
	if missing := slices.Index(columns, -1); missing >= 0 {
		return nil, nil, s.Errorf(s.Header, "there is no column %q%s", names[missing], advice)
	}
	return s, columns, nil
}
