package source

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/natural"
	"earmark/harness/internal/sheet"
	"earmark/harness/internal/wording"
)

func (l *loader) listTable(t *table) (err error) {
	if l.Table != "" || l.Render != nil || l.Exclude != nil {
		return fmt.Errorf("%s is a table of features, and dataset.table, render and exclude apply to recordings; "+
			"select chooses rows", t.Name)
	}
	l.data.Takes, l.data.Columns, err = l.readVectors(t)
	return err
}

// readVectors returns a take for each row. Their values go in order of column name, so
// that the order in the file makes no difference.
func (l *loader) readVectors(t *table) (takes []dataset.Take, names []string, err error) {
	values, labels, err := l.splitColumns(t)
	if err != nil {
		return nil, nil, err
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
	vectors, err := t.Vectors(values, "correct it, delete the row, or choose other columns in dataset.columns.values")
	file := filepath.Base(t.Name) + ":"
	for i, vector := range vectors {
		takes[i].Path, takes[i].Values = file+strconv.Itoa(t.Rows[i].Line), vector
	}
	return takes, names, err
}

func compareColumns(a, b string) int {
	return cmp.Or(natural.Compare(strings.ToLower(a), strings.ToLower(b)), natural.Compare(a, b))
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
		asked = l.guessValues(t,
			slices.DeleteFunc(slices.Clone(others), func(column int) bool { return declined[column] }))
	}
	for _, column := range others {
		if asked[column] && !declined[column] {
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
		wanted, err := parseTemplate(strings.ToLower(name), withWildcards)
		found := false
		for _, column := range columns {
			if match, _, _ := wanted.match(strings.ToLower(t.Header.Cells[column])); err == nil && match != nil {
				chosen[column], found = true, true
			}
		}
		if !found {
			return nil, t.noColumn(key, name)
		}
	}
	return chosen, nil
}

// bookkeeping are the names of columns whose numbers describe the row, not the user's behaviour.
var bookkeeping = []string{"id", "index", "row", "no", "date", "day", "time", "timestamp", "year", "age", "label",
	"class", "start", "end"}

// guessValues takes the columns that mostly hold numbers, and warns where that may be wrong.
func (l *loader) guessValues(t *table, columns []int) map[int]bool {
	values := map[int]bool{}
	var passed, whole []string
	for _, column := range columns {
		name := t.Header.Cells[column]
		switch share, fractions := t.numbersIn(column); {
		case share >= 0.5 && !slices.Contains(bookkeeping, simplify(name)):
			values[column] = true
			if !fractions {
				whole = append(whole, name)
			}
		case share > 0, !slices.ContainsFunc(t.Rows, func(row sheet.Row) bool { return row.Cells[column] != "" }):
			passed = append(passed, name)
		}
	}
	if passed != nil {
		l.warn("%s: these columns are empty, only partly numbers, or named like labels, "+
			"so they are not features: %s; dataset.columns.values can choose otherwise", t.Name, wording.Some(passed))
	}
	if whole != nil && 2*len(whole) < len(values) {
		l.warn("%s: these columns count as features, though unlike the rest they hold whole numbers: %s; "+
			"if they are labels, list them in dataset.columns.labels",
			t.Name, wording.Some(whole))
	}
	return values
}

// numbersIn looks at rows spread over the table, for the share of numbers and whether any has a fraction.
func (t *table) numbersIn(column int) (share float64, fractions bool) {
	const sampled = 500
	numbers, seen := 0, 0
	for i := 0; i < len(t.Rows); i, seen = i+1+len(t.Rows)/sampled, seen+1 {
		if value, ok := sheet.Number(t.Rows[i].Cells[column]); ok {
			numbers, fractions = numbers+1, fractions || value != math.Trunc(value)
		}
	}
	return float64(numbers) / float64(seen), fractions
}
