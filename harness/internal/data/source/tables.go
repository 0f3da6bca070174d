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

	"earmark/harness/dataset"
	"earmark/harness/internal/data/sheet"
)

// SheetLabel names the sheet of each row, where dataset.sheets is set.
const SheetLabel = "sheet"

// HasTableName reports whether a file's extension is that of a table.
func HasTableName(file string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx"}, strings.ToLower(path.Ext(file)))
}

// listTables reads the files that a pattern has matched as one table.
func (l *loader) listTables(ctx context.Context, files []dataset.Take) error {
	labels := map[string]dataset.Take{}
	var paths []string
	for _, file := range files {
		path, _ := l.disk.Find(l.dir, file.Path)
		paths, labels[path] = append(paths, path), file
	}
	t, err := l.readTable(paths, labels)
	if err != nil {
		return err
	}
	l.data.Takes, l.Exclude = nil, nil // it has chosen among the files
	return l.listRows(ctx, t)
}

// listRows lists the takes of a manifest, or of a table of features.
func (l *loader) listRows(ctx context.Context, t *table) error {
	if l.Manifest != "" || l.Columns.Values == nil && t.listsFiles() {
		return l.listManifest(ctx, t)
	}
	return l.listTable(t)
}

// readTable reads a manifest or table. The labels of each file, and its sheets' names, become further columns.
func (l *loader) readTable(paths []string, labels map[string]dataset.Take) (*table, error) {
	s, err := sheet.ReadAll(paths, l.Sheets, countRoles(l.Columns.roles()))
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
