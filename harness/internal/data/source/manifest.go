package source

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// listsFiles tells a manifest from a table of features that also names the file of each row.
func (t *table) listsFiles() bool {
	const mostNumericLabels = 8
	numeric := slices.DeleteFunc(t.others("user", "session", "take", "start", "end"), func(column int) bool {
		return t.shareOfNumbers(column) < 0.5
	})
	return t.has("path") &&
		(len(numeric) == 0 || len(numeric) <= mostNumericLabels && audio.HasSoundName(t.pathIn(t.Rows[0])))
}

func (l *loader) listManifest(ctx context.Context, t *table) error {
	if !t.has("path") {
		return t.missing("path")
	}
	times, err := t.findStretches()
	if err != nil {
		return err
	}
	takes, err := t.takes(t.others("user", "session", "take", "path", "start", "end"))
	if err != nil {
		return err
	}
	if err := l.warnOfOverlooked(t); err != nil {
		return err
	}
	if l.Root != "" {
		l.dir, _ = l.disk.Find(l.dir, l.Root)
	}
	exclude := parseExclusions(l.Exclude)
	files := map[string]*file{}
	var rows []sheet.Row // of the takes that are kept
	for i, take := range takes {
		take.Path = t.pathIn(t.Rows[i])
		if exclude.covers(take.Path) {
			l.data.Excluded++
			continue
		}
		if files[take.Path] == nil {
			files[take.Path], err = l.locate(t, t.Rows[i])
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		take.Audio = stretch{file: files[take.Path]}
		l.data.Takes, rows = append(l.data.Takes, take), append(rows, t.Rows[i])
	}
	if times.countSamples() {
		ReadTogether(l.data.Takes)
	}
	headers := map[*file]audio.Header{} // needed only where the manifest counts samples
	for i, row := range rows {
		take := &l.data.Takes[i]
		listed := files[take.Path]
		if _, known := headers[listed]; !known && times.countSamples() {
			headers[listed], err = listed.Header()
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		if take.Start, take.End, err = t.readStretch(times, row, headers[listed].Rate); err != nil {
			return err
		}
		take.Audio = stretch{listed, take.Start, take.End}
	}
	l.warnOfUnused(exclude)
	if err := t.CheckCommas(slice.Map(times.columns, func(c timeColumn) int { return c.index })); err != nil {
		return err
	}
	return l.checkDecoder()
}

func (t *table) pathIn(row sheet.Row) string {
	return path.Clean(norm.NFC.String(slashed(row.Cells[t.index["path"]])))
}

func (l *loader) locate(t *table, row sheet.Row) (*file, error) {
	typed := row.Cells[t.index["path"]]
	path, found := l.disk.Find(l.dir, typed)
	switch {
	case typed == "":
		return nil, t.Errorf(row, "the path is empty; fill it in or delete the row")
	case !found:
		return nil, t.missingFile(row, path)
	}
	return l.file(path).file, nil
}

// MisplacedRoot is the error for a manifest whose paths begin in another folder than its own.
type MisplacedRoot struct {
	error
	Root string // relative to the manifest
}

// missingFile says that a row's file does not exist, and where the manifest's files lie if that is nearby.
func (t *table) missingFile(row sheet.Row, missing string) error {
	const rowsTried = 20
	rows := append(slice.Sample(t.Rows, rowsTried), row)
	dir := filepath.Dir(t.Name)
	for _, root := range nearbyFolders(dir) {
		lacks := func(row sheet.Row) bool {
			_, err := os.Stat(filepath.Join(dir, root, t.pathIn(row)))
			return err != nil
		}
		if !slices.ContainsFunc(rows, lacks) {
			return &MisplacedRoot{Root: root, error: t.Errorf(row,
				"there is no file %s, but the paths exist in the folder %s; set dataset.root to that", missing, root)}
		}
	}
	return t.Errorf(row, "there is no file %s; paths are relative to the manifest, or to dataset.root", missing)
}

// nearbyFolders lists those within dir, those within them, the one above, and those beside it.
func nearbyFolders(dir string) []string {
	within := func(parent string) (folders []string) {
		entries, _ := os.ReadDir(filepath.Join(dir, parent)) // nothing is found in a folder that cannot be read
		for _, entry := range entries {
			if !entry.Type().IsRegular() {
				folders = append(folders, path.Join(parent, entry.Name()))
			}
		}
		return folders
	}
	folders := within(".")
	for _, child := range folders {
		folders = append(folders, within(child)...)
	}
	return slices.Concat(folders, []string{".."}, within(".."))
}

// warnOfOverlooked names a manifest's further labels, if one may hold the session, start or end under an unusual name.
func (l *loader) warnOfOverlooked(t *table) error {
	if l.data.Collection != nil {
		return nil
	}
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
			strings.EqualFold(name, dates) || sheet.Simplify(name) == "duration"
	})
	var missing []string
	if !t.has("session") && dates == "" {
		missing = append(missing, "session: NAME")
	}
	if !t.has("start") && t.mayHoldTimes(others) {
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
		if AreStretches(t.Cells(columns[i-1]), t.Cells(columns[i])) {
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
