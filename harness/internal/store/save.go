package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/stage"
)

// File is one file of a results folder.
type File struct {
	Name string // relative, with slashes
	Data []byte
}

const stagedFolder = "results"

// Check says, before any work is done, whether [Save] would refuse the folder.
func Check(dir string) error {
	if _, err := earlierFiles(dir); err != nil {
		return err
	}
	existing := dir
	for !exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	trial, err := stage.Hidden(existing)
	if err != nil {
		return fmt.Errorf("cannot write results to %s: %w", dir, stage.Cause(err))
	}
	return os.Remove(trial)
}

// Save writes the files and run.json. They appear only once all are on disk, and they
// replace the files that an earlier run.json lists; no other file is touched.
func Save(dir string, record Record, files []File) error {
	earlier, err := earlierFiles(dir)
	if err != nil {
		return err
	}
	record.Format, record.Earmark = Format, Version()
	for _, file := range files {
		if path := filepath.Join(dir, file.Name); exists(path) && !slices.Contains(earlier, file.Name) {
			return fmt.Errorf("%s is not earmark's, and would be overwritten; "+
				"move it, or choose another folder with --out", path)
		}
		record.Files = append(record.Files, file.Name)
	}
	record.Files = append(record.Files, RecordName)
	slices.Sort(record.Files)
	if err := save(dir, record, files, earlier); err != nil {
		return fmt.Errorf("cannot write results to %s: %w", dir, stage.Cause(err))
	}
	return nil
}

func save(dir string, record Record, files []File, earlier []string) error {
	fill := func(folder string) error {
		for _, file := range append(files, record.file()) {
			path := filepath.Join(folder, file.Name)
			if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o666)); err != nil {
				return err
			}
		}
		return nil
	}
	if !exists(dir) {
		return stage.Folder(dir, fill)
	}
	staging, err := stage.Hidden(dir)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	if err := fill(filepath.Join(staging, stagedFolder)); err != nil {
		return err
	}
	return replace(dir, filepath.Base(staging), record, earlier)
}

func (r Record) file() File {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		panic("result: " + err.Error())
	}
	return File{RecordName, append(text, '\n')}
}

// earlierFiles lists what an earlier run left in the folder, and refuses a folder that is someone else's.
func earlierFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot write results to %s: %w", dir, stage.Cause(err))
	case exists(filepath.Join(dir, RecordName)):
		record, err := ReadRecord(filepath.Join(dir, RecordName))
		if err != nil {
			return nil, fmt.Errorf("%w; choose another folder with --out", err)
		}
		return record.Files, nil
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return nil, fmt.Errorf("%s holds files that are not earmark's results, such as %s; "+
				"choose a new or empty folder with --out", dir, entry.Name())
		}
	}
	return nil, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
