package sheet

import "strings"

// ReadColumns reads a file whose header has all these names, in any order and case, and returns
// where each one is. A name such as x[2] may be a place in a column of lists. The advice ends the
// error for a name that is missing.
func ReadColumns(path string, names []string, advice string) (s *Sheet, columns []int, err error) {
	s, err = Read(path, func(cells []string) (known int) {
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
