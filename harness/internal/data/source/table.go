package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/sheet"
)

// readVectors returns a take for each row. Their values go in order of column name, so
// that the order in the file makes no difference.
func (l *loader) readVectors(t *table) (takes []dataset.Take, names []string, err error) {
	chosen, labels, err := l.splitColumns(t)
	if err != nil {
		return nil, nil, err
	}
	const remedy = "correct it, delete the row, or choose other columns in dataset.columns.values"
	var values []int
	for _, column := range chosen {
		spread, err := t.Spread(column, remedy)
		if err != nil {
			return nil, nil, err
		}
		values = append(values, spread...)
	}
	slices.SortFunc(values, func(a, b int) int { return compareColumns(t.Header.Cells[a], t.Header.Cells[b]) })
	for i, column := range values {
		names = append(names, t.Header.Cells[column])
		if i > 0 && names[i] == names[i-1] {
			return nil, nil, t.Errorf(t.Header, "two columns are named %q; rename one", names[i])
		}
	}
	if takes, err = t.takes(labels); err != nil {
		return nil, nil, err
	}
	vectors, err := t.Vectors(values, remedy)
	for i, vector := range vectors {
		row := t.Rows[i]
		takes[i].Path, takes[i].Values = t.pageNames[row.Page]+":"+strconv.Itoa(row.Line), vector
	}
	return takes, names, err
}

func compareColumns(a, b string) int {
	return cmp.Or(wording.NaturalOrder(strings.ToLower(a), strings.ToLower(b)), wording.NaturalOrder(a, b))
}

// splitColumns separates the feature vector's columns from the further labels.
func (l *loader) splitColumns(t *table) (values, labels []int, err error) {
	others := t.others(dataset.Identifying...)
	asked, err := t.named("values", t.Values, others)
	if err != nil {
		return nil, nil, err
	}
	declined, err := t.named("labels", t.Labels, others)
	if err != nil {
		return nil, nil, err
	}
	if t.Values == nil {
		open := slices.DeleteFunc(slices.Clone(others), func(column int) bool {
			return declined[column] || column >= t.ownColumns
		})
		if asked, err = l.defaultValues(t, open); err != nil {
			return nil, nil, err
		}
	}
	for _, column := range others {
		if asked[column] && !declined[column] && column < t.ownColumns {
			values = append(values, column)
		} else {
			labels = append(labels, column)
		}
	}
	if values == nil {
		return nil, nil, t.Errorf(t.Header, "no column holds numbers for a feature vector, "+
			"and none lists sound files as a manifest's path does")
	}
	return values, labels, nil
}

// named returns those of the columns that one of the names, which may hold wildcards, asks for.
func (t *table) named(key string, names []string, columns []int) (map[int]bool, error) {
	chosen := map[int]bool{}
	for _, name := range names {
		wanted, found := wildcards(strings.ToLower(name)), false
		for _, column := range columns {
			if wanted.fits(strings.ToLower(t.Header.Cells[column])) {
				chosen[column], found = true, true
			}
		}
		if !found {
			return nil, t.noColumn(key, name)
		}
	}
	return chosen, nil
}

// ReadVectors reads those columns from each row of a table that need not say whose
// rows they are. The takes have only a Path and Values.
func ReadVectors(path string, names []string) ([]dataset.Take, error) {
	if keylog.Recognise(path) != nil {
		return nil, fmt.Errorf("%s is a key log, but this model takes a table of features", path)
	}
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

// join gives each recording its row of the table.
func (l *loader) join(numbered bool) error {
	if l.Table == "" || l.Simulate != "" {
		return nil
	}
	path, found := l.disk.Find(l.dir, l.Table)
	if !found {
		return fmt.Errorf("dataset.table: there is no %s; its path is relative to the dataset's folder", path)
	}
	if keylog.Recognise(path) != nil {
		return fmt.Errorf("dataset.table: %s is a key log, and holds no features; name it in dataset.keys", path)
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
