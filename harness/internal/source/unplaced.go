package source

import (
	"slices"
	"strings"

	"earmark/harness/internal/sheet"
	"earmark/harness/internal/slice"
)

// noteUnplaced warns of a manifest's columns that may hold a session, start or end under an unknown name.
func (l *loader) noteUnplaced(t *table) error {
	others := t.others("user", "session", "take", "path", "start", "end")
	declared, err := t.named("labels", t.Labels, others)
	if err != nil {
		return err
	}
	dates := ""
	if l.Sessions != nil {
		dates = l.Sessions.Dates
	}
	others = slices.DeleteFunc(others,
		func(column int) bool { return declared[column] || strings.EqualFold(t.Header.Cells[column], dates) })
	var open []string
	if _, found := t.index["session"]; !found && dates == "" {
		open = append(open, "session: NAME")
	}
	_, timed := t.index["start"]
	for i := len(others) - 1; i > 0 && !timed; i-- {
		timed = t.holdsStretches(others[i-1], others[i])
		if timed {
			t.found.Start, t.found.End = t.Header.Cells[others[i-1]], t.Header.Cells[others[i]]
			open = append(open, "start: NAME, end: NAME")
		}
	}
	l.data.Proposed = t.found
	if len(others) > 0 && open != nil {
		l.data.Unplaced = slice.Map(others, func(column int) string { return t.Header.Cells[column] })
		l.warn("%s: these columns count only as further labels: %s; "+
			"give them their meaning under dataset, as in columns: {%s}, "+
			"or list them in dataset.columns.labels", t.Name, strings.Join(l.data.Unplaced, ", "), strings.Join(open,
			", "))
	}
	return nil
}

// holdsStretches reports whether two columns could be the takes' starts and ends.
func (t *table) holdsStretches(start, end int) bool {
	timed := func(row sheet.Row) bool { return row.Cells[start] != "" || row.Cells[end] != "" }
	return slices.ContainsFunc(t.Rows, timed) && !slices.ContainsFunc(t.Rows, func(row sheet.Row) bool {
		from, isStart := ParseTime(row.Cells[start])
		to, isEnd := ParseTime(row.Cells[end])
		return timed(row) && (!isStart || !isEnd || to <= from)
	})
}
