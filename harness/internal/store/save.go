package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/store/staging"
)

// File is one file of a results folder.
type File struct {
	Name string // relative, with slashes
	Data []byte

	stream func(io.Writer) error // in place of Data, for a file too large to hold; it gives the same bytes each time
}

func (f File) write(w io.Writer) error {
	if f.stream != nil {
		return f.stream(w)
	}
	_, err := w.Write(f.Data)
	return err
}

// MetricsName is the name of a results folder's table of metrics.
const MetricsName = "metrics.csv"

// Check says, before any work is done, whether [Save] would refuse the folder.
func Check(dir string) error {
	release, err := staging.Hold(dir)
	if err != nil {
		return unwritable(dir, err)
	}
	defer release()
	if _, err := presentRecord(dir); err != nil {
		return err
	}
	existing := dir
	for !staging.Exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	trial, err := staging.Hidden(existing)
	if err != nil {
		return unwritable(dir, err)
	}
	return os.Remove(trial)
}

// Save writes the files and run.json, which appear together. What they replace is kept, if it cannot be
// made again. Other files are not touched. Commands that save in one folder take turns.
func Save(dir string, record Record, files []File) (Kept, error) {
	return save(dir, nil, record, files)
}

// Redraw is [Save], but new settings that leave the scores and metrics as they are do not make a new run.
// It refuses a folder whose record is no longer the one that was seen before the drawing began.
func Redraw(dir string, seen, record Record, files []File) (Kept, error) {
	return save(dir, &seen, record, files)
}

func save(dir string, redrawn *Record, record Record, files []File) (_ Kept, err error) {
	record.Format, record.Earmark, record.Checksums = Format, cmp.Or(record.Earmark, Version()), map[string]string{}
	for _, file := range files {
		record.Checksums[file.Name], err = checksumOf(file.write)
		if err != nil {
			return Kept{}, err
		}
	}
	record.Files = append(slices.Collect(maps.Keys(record.Checksums)), RecordName)
	slices.Sort(record.Files)
	fill := func(folder string) error { return writeAll(folder, append(files, record.file())) }
	if !staging.Exists(dir) {
		if err := staging.Folder(dir, fill); !errors.Is(err, staging.ErrOccupied) {
			return Kept{}, unwritable(dir, err)
		}
	}
	release, err := staging.Hold(dir)
	if err != nil {
		return Kept{}, unwritable(dir, err)
	}
	defer release()
	old, err := presentRecord(dir)
	if err != nil {
		return Kept{}, err
	}
	if redrawn != nil && !bytes.Equal(old.file().Data, redrawn.file().Data) {
		return Kept{}, fmt.Errorf("another command changed %s meanwhile, so nothing was written; try again", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Kept{}, unwritable(dir, err)
	}
	change, kept, err := planChange(root, old, record, redrawn != nil)
	if err := errors.Join(err, root.Close()); err != nil {
		return Kept{}, unwritable(dir, err)
	}
	return kept, unwritable(dir, staging.Update(dir, change, fill))
}

func writeAll(folder string, files []File) error {
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), staging.ReplaceWith(path, file.write)); err != nil {
			return staging.Cause(err)
		}
	}
	return nil
}

func unwritable(dir string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped has its own words
		err = failed.Err
	}
	return fmt.Errorf("cannot write results to %s: %w", dir, err)
}

// OpenRecord reads the run.json of a results folder. No command changes the folder until it is released.
func OpenRecord(dir string) (record Record, release func(), err error) {
	if release, err = staging.Hold(dir); err != nil {
		return Record{}, nil, unwritable(dir, err)
	}
	record, err = ReadRecord(filepath.Join(dir, RecordName))
	if !staging.Exists(filepath.Join(dir, RecordName)) {
		err = fmt.Errorf(`%s is not a results folder: it has no %s; "earmark run" writes one`, dir, RecordName)
	}
	if err != nil {
		release()
	}
	return record, release, err
}

// presentRecord returns the run.json in a folder that the caller holds. It is empty for a new or
// empty folder, and an error for one that is someone else's.
func presentRecord(dir string) (Record, error) {
	staging.Tidy(filepath.Dir(filepath.Clean(dir)))
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Record{}, nil
	case err != nil:
		return Record{}, unwritable(dir, err)
	case staging.Exists(filepath.Join(dir, RecordName)):
		record, err := ReadRecord(filepath.Join(dir, RecordName))
		if err != nil {
			return record, fmt.Errorf("%w; choose another folder with --out", err)
		}
		return record, nil
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return Record{}, fmt.Errorf("%s holds files that are not earmark's results, such as %s; "+
				"choose a new or empty folder with --out", dir, entry.Name())
		}
	}
	return Record{}, nil
}
