package result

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

	"earmark/harness/internal/safefile"
)

// File is one file of a results folder.
type File struct {
	Name string // relative, with slashes
	Data []byte
}

const stagingPattern, stagedFolder = ".earmark-staging-*", "results"

// Check says, before any work is done, whether [Save] would refuse the folder.
func Check(dir string) error {
	if _, err := earlierFiles(dir); err != nil {
		return err
	}
	existing := dir
	for ; !exists(existing) && existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
	}
	trial, err := os.MkdirTemp(existing, stagingPattern)
	if err != nil {
		return fmt.Errorf("cannot write results to %s: %w", dir, safefile.Cause(err))
	}
	return os.Remove(trial)
}

// Save writes the files and run.json. They appear only once all are on disk, and they
// replace the files that an earlier run.json lists; no other file is touched.
func Save(dir string, run *Run, files []File) error {
	earlier, err := earlierFiles(dir)
	if err != nil {
		return err
	}
	record := Record{
		Format: Format, Earmark: Version(), Name: run.Name, Simulated: run.Simulated(), Experiment: run.Resolved,
		Data: append([]Data{}, run.Data...), Warnings: append([]string{}, run.Warnings...), Points: run.Setups,
	}
	for _, file := range files {
		if path := filepath.Join(dir, file.Name); exists(path) && !slices.Contains(earlier, file.Name) {
			return fmt.Errorf("%s is not earmark's, and would be overwritten; move it, or choose another folder with --out", path)
		}
		record.Files = append(record.Files, file.Name)
	}
	record.Files = append(record.Files, RecordName)
	slices.Sort(record.Files)
	if err := save(dir, record, files, earlier); err != nil {
		return fmt.Errorf("cannot write results to %s: %w", dir, safefile.Cause(err))
	}
	return nil
}

func save(dir string, record Record, files []File, earlier []string) error {
	home := dir
	if !exists(dir) {
		home = filepath.Dir(filepath.Clean(dir))
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(home, stagingPattern)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	staged := filepath.Join(staging, stagedFolder)
	for _, file := range append(files, record.file()) {
		path := filepath.Join(staged, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o666)); err != nil {
			return err
		}
	}
	if home != dir {
		return os.Rename(staged, dir)
	}
	return replace(dir, filepath.Base(staging), record, earlier)
}

// replace moves the earlier files out and the staged ones in, and undoes that if a move fails.
// Meanwhile run.json claims both, so that the next run can tidy up after a crash.
func replace(dir, staging string, record Record, earlier []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	interim := record
	interim.Incomplete, interim.Files = true, slices.Concat(record.Files, earlier)
	if err := root.WriteFile(filepath.Join(staging, RecordName), interim.file().Data, 0o666); err != nil {
		return err
	}

	type move struct{ from, to string }
	var moves []move
	retire := func(name string) {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.IsDir() && filepath.IsLocal(name) {
			moves = append(moves, move{name, filepath.Join(staging, "earlier", name)})
		}
	}
	others := func(names []string) []string {
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == RecordName })
	}
	retire(RecordName)
	moves = append(moves, move{filepath.Join(staging, RecordName), RecordName})
	for _, name := range others(earlier) {
		retire(name)
	}
	for _, name := range append(others(record.Files), RecordName) {
		moves = append(moves, move{filepath.Join(staging, stagedFolder, name), name})
	}
	for done, m := range moves {
		if err := cmp.Or(root.MkdirAll(filepath.Dir(m.to), 0o777), root.Rename(m.from, m.to)); err != nil {
			for _, m := range slices.Backward(moves[:done]) {
				_ = root.Rename(m.to, m.from) // it has just been moved the other way
			}
			return fmt.Errorf("%s: %w", filepath.Base(m.to), safefile.Cause(err))
		}
	}
	for _, name := range earlier {
		if folder := filepath.Dir(name); folder != "." {
			_ = root.Remove(folder) // only if it is now empty
		}
	}
	return nil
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
		return nil, fmt.Errorf("cannot write results to %s: %w", dir, safefile.Cause(err))
	case exists(filepath.Join(dir, RecordName)):
		record, err := ReadRecord(filepath.Join(dir, RecordName))
		if err != nil {
			return nil, fmt.Errorf("%w; choose another folder with --out", err)
		}
		return record.Files, nil
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return nil, fmt.Errorf("%s holds files that are not earmark's results, such as %s; choose a new or empty folder with --out", dir, entry.Name())
		}
	}
	return nil, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
