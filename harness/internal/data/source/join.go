package source

import (
	"cmp"
	"fmt"
	"maps"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/wording"
)

// join gives each recording its row of the table.
func (l *loader) join(numbered bool) error {
	if l.Table == "" || l.Simulate != "" {
		return nil
	}
	path, found := l.disk.Find(l.dir, l.Table)
	if !found {
		return fmt.Errorf("dataset.table: there is no %s; its path is relative to the dataset's folder", path)
	}
	t, err := l.readTable([]string{path}, nil)
	if err != nil {
		return err
	}
	rows, names, err := l.readVectors(t)
	if err != nil {
		return err
	}
	l.respell(l.data.Takes, rows)
	if complete(rows) || numbered {
		return fmt.Errorf("%s can be joined to the recordings only if both name their takes: "+
			"give it a column take, and the pattern {take}", path)
	}
	l.data.Columns = names
	return cmp.Or(checkUnique(rows), l.pair(rows, path))
}

func (l *loader) pair(rows []dataset.Take, path string) error {
	used, rowOf := make([]bool, len(rows)), map[[3]string]int{}
	for i, row := range rows {
		rowOf[[3]string{row.User, row.Session, row.Take}] = i
	}
	for i := range l.data.Takes {
		take := &l.data.Takes[i]
		at, found := rowOf[[3]string{take.User, take.Session, take.Take}]
		if !found {
			return fmt.Errorf("%s has no row for %s, which is %s; add one, or list the file under dataset.exclude",
				path, take.Place(), take.Identity())
		}
		take.Values, used[at] = rows[at].Values, true
		if labels := maps.Clone(rows[at].Labels); labels != nil {
			maps.Copy(labels, take.Labels)
			take.Labels = labels
		}
	}
	var spare []string
	for i, row := range rows {
		if !used[i] {
			spare = append(spare, row.Path)
		}
	}
	if spare != nil {
		l.warn("the table has %s without a recording, left out: %s", wording.Count(len(spare), "row"),
			wording.Some(spare))
	}
	return nil
}
