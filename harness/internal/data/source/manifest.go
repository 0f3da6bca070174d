package source

import (
	"context"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// listsFiles tells a manifest from a table of features that also names the file of each row.
func (t *table) listsFiles() bool {
	const mostNumericLabels = 8
	numeric := slices.DeleteFunc(t.others("user", "session", "take", "start", "end"), func(column int) bool {
		return t.shareOfNumbers(column) < 0.5
	})
	column, found := t.index["path"]
	return found &&
		(len(numeric) == 0 || len(numeric) <= mostNumericLabels && audio.HasSoundName(t.Rows[0].Cells[column]))
}

// listedFile is a file of a manifest, and the first row that names it.
type listedFile struct {
	*file
	row  sheet.Row
	rate int // known only where the manifest counts samples
}

func (l *loader) listManifest(ctx context.Context, t *table) error {
	if _, found := t.index["path"]; !found {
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
	files, err := l.findFiles(ctx, t, times.countSamples())
	if err != nil {
		return err
	}
	for i, take := range takes {
		take.Path = t.pathIn(t.Rows[i])
		listed := files[take.Path]
		if listed == nil {
			l.data.Excluded++
			continue
		}
		if take.Start, take.End, err = t.readStretch(times, t.Rows[i], listed.rate); err != nil {
			return err
		}
		take.Audio = stretch{listed.file, take.Start, take.End}
		l.data.Takes = append(l.data.Takes, take)
	}
	if err := t.CheckCommas(slice.Map(times.columns(), func(c *timeColumn) int { return c.index })); err != nil {
		return err
	}
	return l.checkDecoder()
}

func (t *table) pathIn(row sheet.Row) string {
	return path.Clean(norm.NFC.String(slashed(row.Cells[t.index["path"]])))
}

// findFiles returns the manifest's files by their paths, without those that are excluded.
func (l *loader) findFiles(ctx context.Context, t *table, needRates bool) (map[string]*listedFile, error) {
	exclude, _ := parseExclusions(l.Exclude) // Check has seen it
	var files []*listedFile
	byPath := map[string]*listedFile{}
	for _, row := range t.Rows {
		if name := t.pathIn(row); byPath[name] == nil && !exclude.covers(name) {
			byPath[name] = &listedFile{row: row}
			files = append(files, byPath[name])
		}
	}
	l.warnOfUnused(exclude)
	return byPath, parallel.For(ctx, len(files), func(i int) error { return l.locate(files[i], t, needRates) })
}

func (l *loader) locate(f *listedFile, t *table, needRate bool) error {
	typed := f.row.Cells[t.index["path"]]
	if typed == "" {
		return t.Errorf(f.row, "the path is empty; fill it in or delete the row")
	}
	path, found := l.disk.Find(l.dir, typed)
	if !found {
		return l.missingFile(t, f.row, path)
	}
	f.file = l.file(path).file
	if !needRate {
		return nil
	}
	header, err := f.Header()
	f.rate = header.Rate
	return err
}
