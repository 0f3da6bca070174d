package source

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// warnOfOverlooked names a manifest's further labels, if one may hold the session, start or end under an unusual name.
func (l *loader) warnOfOverlooked(t *table) error {
	others := t.others("user", "session", "take", "path", "start", "end")
	declared, err := t.named("labels", t.Labels, others)
	if err != nil {
		return err
	}
	dates := ""
	if l.Sessions != nil {
		dates = l.Sessions.Dates
	}
	others = slices.DeleteFunc(others, func(column int) bool {
		name := t.Header.Cells[column]
		return declared[column] || column >= t.ownColumns ||
			strings.EqualFold(name, dates) || simplify(name) == "duration"
	})
	var missing []string
	if _, found := t.index["session"]; !found && dates == "" {
		missing = append(missing, "session: NAME")
	}
	if _, found := t.index["start"]; !found && t.mayHoldTimes(others) {
		missing = append(missing, "start: NAME, end: NAME")
	}
	if len(others) > 0 && missing != nil {
		names := slice.Map(others, func(column int) string { return t.Header.Cells[column] })
		l.warn("%s: these columns count only as further labels: %s; "+
			"give them their meaning under dataset, as in columns: {%s}, or list them in dataset.columns.labels",
			t.Name, strings.Join(names, ", "), strings.Join(missing, ", "))
	}
	return nil
}

// mayHoldTimes reports whether two neighbours among the columns could be the takes' starts and ends.
func (t *table) mayHoldTimes(columns []int) bool {
	for i := 1; i < len(columns); i++ {
		starts := slice.Map(t.Rows, func(row sheet.Row) string { return row.Cells[columns[i-1]] })
		ends := slice.Map(t.Rows, func(row sheet.Row) string { return row.Cells[columns[i]] })
		if AreStretches(starts, ends) {
			return true
		}
	}
	return false
}

// AreStretches reports whether each row of two columns is empty or holds a time and a later one, and some row does.
func AreStretches(starts, ends []string) (found bool) {
	for i := range starts {
		if starts[i] == "" && ends[i] == "" {
			continue
		}
		from, isStart := ParseTime(starts[i])
		to, isEnd := ParseTime(ends[i])
		if !isStart || !isEnd || to <= from {
			return false
		}
		found = true
	}
	return found
}
