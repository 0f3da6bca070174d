package record

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/store/staging"
)

// folder is a recorded folder. Each of its files is whole or absent, and for its owner alone.
type folder string

type row = map[string]string

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// put has write fill a hidden file, which gets its name once it is on the disk.
func (f folder) put(name string, write func(path string) error) error {
	hidden, err := staging.Hidden(string(f))
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(hidden) }() // the next start removes what stays
	partial := filepath.Join(hidden, "new")
	if err := write(partial); err != nil {
		return err
	}
	file, err := os.OpenFile(partial, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = file.Chmod(0o600) // some file systems have no owners
	if err := cmp.Or(file.Sync(), file.Close()); err != nil {
		return err
	}
	return f.move(partial, name)
}

func (f folder) move(from, name string) error {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o700); err != nil {
		return err
	}
	if err := os.Rename(from, f.path(name)); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(f.path(name))); err == nil {
		_, _ = dir.Sync(), dir.Close() // not every system can sync a folder
	}
	return nil
}

func (f folder) putText(name string, text []byte) error {
	return f.put(name, func(path string) error { return os.WriteFile(path, text, 0o600) })
}

func (f folder) putSound(name string, sound audio.Recording) error {
	return f.put(name, func(path string) error { return audio.WriteFloatWAV(path, sound, "") })
}

func (f folder) rows(table string) ([]row, error) {
	_, rows, err := source.ReadRecordedTable(string(f), table)
	return rows, err
}

// change removes the rows of a table that have all the labels of old, unless that is nil, and adds new ones.
// It keeps whatever a person has added to the table.
func (f folder) change(table string, old labels, added ...labels) error {
	header, rows, err := source.ReadRecordedTable(string(f), table)
	if err != nil {
		return err
	}
	before := len(rows)
	rows = slices.DeleteFunc(rows, func(r row) bool { return old != nil && matches(r, old) })
	if len(rows) == before && added == nil {
		return nil
	}
	for _, cells := range added {
		r := row{}
		for _, cell := range cells {
			if !slices.Contains(header, cell.Name) {
				header = append(header, cell.Name)
			}
			r[cell.Name] = cell.Value
		}
		rows = append(rows, r)
	}
	if len(rows) == 0 {
		return os.Remove(f.path(table))
	}
	records := [][]string{header}
	for _, r := range rows {
		record := make([]string, len(header))
		for i, name := range header {
			record[i] = r[name]
		}
		records = append(records, record)
	}
	return f.putText(table, sheet.Encode(records))
}

func matches(r row, wanted labels) bool {
	for _, label := range wanted {
		if r[label.Name] != label.Value {
			return false
		}
	}
	return true
}

// labelled makes labels of names and values that alternate.
func labelled(pairs ...string) (l labels) {
	for pair := range slices.Chunk(pairs, 2) {
		l = append(l, labels{{Name: pair[0], Value: pair[1]}}...)
	}
	return l
}
