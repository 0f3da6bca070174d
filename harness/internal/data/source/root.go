package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// MisplacedRoot is the error for a manifest whose paths begin in another folder than its own.
type MisplacedRoot struct {
	error
	Root string // relative to the manifest
}

// missingFile says that a row's file does not exist, and where the manifest's files lie if that is nearby.
func (l *loader) missingFile(t *table, row sheet.Row, missing string) error {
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
