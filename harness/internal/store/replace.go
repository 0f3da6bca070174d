package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"earmark/harness/internal/stage"
)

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
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		return slices.DeleteFunc(names, func(name string) bool { return name == RecordName })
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
			return fmt.Errorf("%s: %w", filepath.Base(m.to), stage.Cause(err))
		}
	}
	for _, name := range earlier {
		if folder := filepath.Dir(name); folder != "." {
			_ = root.Remove(folder) // only if it is now empty
		}
	}
	return nil
}
