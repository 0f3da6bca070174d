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
		start, end := columns[i-1], columns[i]
		filled := func(row sheet.Row) bool { return row.Cells[start] != "" || row.Cells[end] != "" }
		contradicts := func(row sheet.Row) bool {
			from, isStart := ParseTime(row.Cells[start])
			to, isEnd := ParseTime(row.Cells[end])
			return filled(row) && (!isStart || !isEnd || to <= from)
		}
		if slices.ContainsFunc(t.Rows, filled) && !slices.ContainsFunc(t.Rows, contradicts) {
			return true
		}
	}
	return false
}
