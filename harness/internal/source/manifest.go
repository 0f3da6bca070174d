package source

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/sheet"
	"earmark/harness/setting"
)

// maxTime is the latest time in a manifest.
const maxTime = 1000 * time.Hour

// listsFiles tells a manifest from a table of features that also names the file of each row.
func (t *table) listsFiles() bool {
	const mostNumericLabels = 8
	numeric := slices.DeleteFunc(t.others("user", "session", "take", "start", "end"), func(column int) bool {
		share, _ := t.numbersIn(column)
		return share < 0.5
	})
	column, found := t.index["path"]
	return found &&
		(len(numeric) == 0 || len(numeric) <= mostNumericLabels && audio.HasSoundName(t.Rows[0].Cells[column]))
}

func (l *loader) listManifest(ctx context.Context, t *table) error {
	pathColumn, found := t.index["path"]
	if !found {
		return t.missing("path")
	}
	takes, err := t.takes(t.others("user", "session", "take", "path", "start", "end"))
	if err != nil {
		return err
	}
	if err := t.readTimes(takes); err != nil {
		return err
	}
	if err := l.noteUnplaced(t); err != nil {
		return err
	}
	exclude, _ := parseExclusions(l.Exclude) // Check has seen it
	var files []listedFile
	byPath := map[string]*file{}
	for i, take := range takes {
		typed := t.Rows[i].Cells[pathColumn]
		take.Path = path.Clean(norm.NFC.String(slashed(typed)))
		if exclude.covers(take.Path) {
			l.data.Excluded++
			continue
		}
		whole := byPath[take.Path]
		if whole == nil {
			whole = &file{path: typed, raw: l.Raw}
			byPath[take.Path] = whole
			files = append(files, listedFile{whole, t.Rows[i]})
		}
		take.Audio = whole
		if take.End > 0 {
			take.Audio = cut{whole, take.Start, take.End}
		}
		l.data.Takes = append(l.data.Takes, take)
	}
	l.warnOfUnused(exclude)
	if err := parallel.For(ctx, len(files), func(i int) error { return l.locate(files[i], t) }); err != nil {
		return err
	}
	return l.refuseForeign()
}

// listedFile is a file, and the first row that names it.
type listedFile struct {
	*file
	row sheet.Row
}

func (l *loader) locate(f listedFile, t *table) error {
	if f.path == "" {
		return t.Errorf(f.row, "the path is empty; fill it in or delete the row")
	}
	path, found := l.disk.Find(l.dir, f.path)
	if !found {
		return t.Errorf(f.row, "there is no file %s; paths are relative to the manifest", path)
	}
	f.path = path
	return nil
}

// readTimes sets the takes' places within their files.
func (t *table) readTimes(takes []dataset.Take) error {
	start, hasStart := t.index["start"]
	end, hasEnd := t.index["end"]
	switch {
	case !hasStart && !hasEnd && t.Start == "" && t.End == "":
		return nil
	case !hasStart:
		return t.missing("start")
	case !hasEnd:
		return t.missing("end")
	}
	for i, row := range t.Rows {
		if row.Cells[start] == "" && row.Cells[end] == "" {
			continue
		}
		for _, bound := range []struct {
			column int
			time   *time.Duration
		}{{start, &takes[i].Start}, {end, &takes[i].End}} {
			var ok bool
			if *bound.time, ok = ParseTime(row.Cells[bound.column]); !ok {
				return t.Errorf(row, "the column %q holds %q, not a time such as 62.5, 500ms or 1:02.5; "+
					"for a whole file leave both times empty",
					t.Header.Cells[bound.column], row.Cells[bound.column])
			}
		}
		if takes[i].End <= takes[i].Start {
			return t.Errorf(row, "the take ends at %v, which is not after its start at %v", takes[i].End,
				takes[i].Start)
		}
	}
	return t.CheckCommas([]int{start, end})
}

// ParseTime reads seconds, a time with its unit, or [hours:]minutes:seconds.
func ParseTime(cell string) (time.Duration, bool) {
	if typed, err := setting.ParseDuration(strings.Replace(cell, ",", ".", 1)); err == nil {
		return typed, typed >= 0 && typed <= maxTime
	}
	seconds, parts := 0.0, strings.Split(cell, ":")
	for i, part := range parts {
		value, ok := sheet.Number(part)
		seconds = 60*seconds + value
		if !ok || math.Signbit(value) || i > 0 && value >= 60 || i > 2 || seconds > maxTime.Seconds() {
			return 0, false
		}
	}
	return time.Duration(math.Round(seconds * float64(time.Second))), true
}
