package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/setting"
)

// SheetLabel names the sheet of each row, where dataset.sheets is set.
const SheetLabel = "sheet"

// HasTableName reports whether a file's extension is that of a table.
func HasTableName(file string) bool {
	extensions := []string{".csv", ".tsv", ".txt", ".xlsx", ".keys", ".log"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}

// listTables reads the files that a pattern has matched as one table.
func (l *loader) listTables(ctx context.Context, files []dataset.Take) error {
	if len(files) == 0 {
		return nil // all are excluded, which arrange reports
	}
	labels := map[string]dataset.Take{}
	var paths []string
	for _, file := range files {
		path, _ := l.disk.Find(l.dir, file.Path)
		paths, labels[path] = append(paths, path), file
	}
	if l.isLog(paths[0]) {
		return l.listLogs(ctx, paths, files)
	}
	t, err := l.readTable(paths, labels)
	if err != nil {
		return err
	}
	l.data.Takes, l.Exclude = nil, nil // it has chosen among the files
	return l.listRows(ctx, t)
}

// listRows lists the takes of a manifest, or of a table of features.
func (l *loader) listRows(ctx context.Context, t *table) (err error) {
	if l.Manifest != "" || l.Columns.Values == nil && t.listsFiles() {
		return l.listManifest(ctx, t)
	}
	if l.Table != "" || l.Render != nil || l.Exclude != nil {
		return fmt.Errorf("%s is a table of features, and dataset.table, render and exclude apply to recordings; "+
			"select chooses rows", t.Name)
	}
	if l.Columns.Values == nil && keylog.RowsAreKeys(t.Header.Cells, t.Rows) {
		return fmt.Errorf("%s has a row for each key, but is no key log, which has the columns key, down and up, or "+
			"key, event and time, on a clock finer than a second; add up any durations to make those or, "+
			"if each row is a take, list its features in dataset.columns.values", t.Name)
	}
	l.data.Takes, l.data.Columns, err = l.readVectors(t)
	return err
}

// readTable reads a manifest or table. The labels of each file, and its sheets' names, become further columns.
func (l *loader) readTable(paths []string, labels map[string]dataset.Take) (*table, error) {
	s, err := sheet.ReadAll(paths, l.Sheets, l.Columns.known)
	if _, several := errors.AsType[*sheet.SeveralSheets](err); several {
		return nil, fmt.Errorf("%w; name one or more of them in dataset.sheets", err)
	}
	if err != nil {
		return nil, err
	}
	l.data.Warnings = append(l.data.Warnings, s.Warnings...)
	t := &table{Sheet: s, Columns: l.Columns, index: map[string]int{}, ownColumns: len(s.Header.Cells)}
	ofPage := make([]map[int]string, len(s.Pages))
	for i, page := range s.Pages {
		ofPage[i] = map[int]string{}
		file := labels[page.File]
		if page.Sheet != "" && s.Find(SheetLabel) < 0 || s.Find(SheetLabel) >= t.ownColumns {
			ofPage[i][s.Column(SheetLabel)] = page.Sheet
		}
		for _, name := range slices.Concat(dataset.Identifying, slices.Sorted(maps.Keys(file.Labels))) {
			if value, _ := file.Label(name); value != "" {
				ofPage[i][s.Column(name)] = value
			}
		}
		page.File = cmp.Or(file.Path, filepath.Base(page.File))
		t.pageNames = append(t.pageNames, page.Name())
	}
	for _, row := range s.Rows {
		for column, value := range ofPage[row.Page] {
			row.Cells[column] = value
		}
	}
	return t, t.findRoles()
}

// over fills what is not given from a catalogue's layout.
func (c Columns) over(layout Columns) Columns {
	c.User = cmp.Or(c.User, layout.User)
	c.Session = cmp.Or(c.Session, layout.Session)
	c.Take = cmp.Or(c.Take, layout.Take)
	if c.Values == nil {
		c.Values = layout.Values
	}
	return c
}

// table is a sheet whose columns have been given their roles.
type table struct {
	*sheet.Sheet
	Columns
	index      map[string]int // the column of each role that has one
	ownColumns int            // those after them hold the labels of files and sheets
	pageNames  []string       // within the dataset
}

// findRoles places the columns. One that the settings name may be absent if a usual
// name is there, as one section serves both a manifest and the table joined to it.
func (t *table) findRoles() error {
	header := t.Header.Cells
	for _, r := range t.roles() {
		switch found := r.find(slice.Map(header, sheet.Simplify)); {
		case len(found) == 1:
			t.index[r.name] = found[0]
		case len(found) > 1:
			return t.Errorf(t.Header, "both %q and %q could be the %s; "+
				"name one in dataset.columns.%[3]s, or rename the other",
				header[found[0]], header[found[1]], r.name)
		case r.given != "" && slices.Contains(dataset.Identifying, r.name):
			return t.noColumn(r.name, r.given)
		case r.name == "user":
			return t.missing("user")
		}
	}
	t.findSounds()
	return nil
}

// findSounds takes a column for the path, whatever its header, if it alone holds nothing but sound files' names.
func (t *table) findSounds() {
	if t.has("path") || t.Path != "" {
		return
	}
	columns := slices.DeleteFunc(t.others(dataset.Identifying...), func(column int) bool {
		return slices.ContainsFunc(t.Rows, func(row sheet.Row) bool { return !audio.HasSoundName(row.Cells[column]) })
	})
	if len(columns) == 1 {
		t.index["path"] = columns[0]
	}
}

func (t *table) has(role string) bool {
	_, found := t.index[role]
	return found
}

func (t *table) noColumn(key, name string) error {
	return t.Errorf(t.Header, "there is no column %q, which dataset.columns.%s names; %s", name, key,
		setting.Suggest(name, t.Header.Cells))
}

func (t *table) missing(role string) error {
	return t.Errorf(t.Header, "there is no column %q among %s; name the one that holds it in dataset.columns.%[1]s",
		role, wording.Some(t.Header.Cells))
}

// others returns the columns that have none of these roles. One without a name holds row numbers
// or remarks, and is left out.
func (t *table) others(roles ...string) (columns []int) {
	for i, name := range t.Header.Cells {
		hasRole := slices.ContainsFunc(roles, func(role string) bool { return t.has(role) && t.index[role] == i })
		if !hasRole && name != "" && !strings.HasPrefix(name, "Unnamed: ") {
			columns = append(columns, i)
		}
	}
	return columns
}

// takes returns a take for each row, with these columns as further labels.
func (t *table) takes(labels []int) ([]dataset.Take, error) {
	if len(t.Rows) > MaxTakes {
		return nil, fmt.Errorf("%s has more than the limit of %d rows", t.Name, MaxTakes)
	}
	takes := make([]dataset.Take, len(t.Rows))
	for _, column := range labels {
		name := strings.ToLower(norm.NFC.String(t.Header.Cells[column]))
		if !slices.Contains(dataset.Identifying, name) {
			for i, row := range t.Rows {
				takes[i].SetLabel(name, norm.NFC.String(row.Cells[column]))
			}
		}
	}
	for _, name := range dataset.Identifying {
		column, found := t.index[name]
		for i := 0; found && i < len(takes); i++ {
			cell := t.Rows[i].Cells[column]
			switch {
			case cell == "" && (name != "take" || !t.Lacks(t.Rows[i], column)):
				return nil, t.Errorf(t.Rows[i], "the %s is empty; fill it in or delete the row", name)
			case sheet.IsError(cell):
				return nil, t.Errorf(t.Rows[i], "the %s is %s, a spreadsheet's error; correct the cell", name, cell)
			case strings.ContainsFunc(cell, unicode.IsControl):
				return nil, t.Errorf(t.Rows[i], "the %s %q holds a control character; remove it", name, cell)
			}
			takes[i].SetLabel(name, norm.NFC.String(cell))
		}
	}
	return takes, nil
}
