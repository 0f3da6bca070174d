// Package staging writes folders and files whole or not at all, and removes what killed processes left.
package staging

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Hidden makes a folder for partial work within another. The caller removes it.
func Hidden(within string) (string, error) {
	hidden := partialIn(within)
	return hidden, os.Mkdir(hidden, 0o777)
}

// ErrOccupied is the error of a folder that was to be new or empty.
var ErrOccupied = errors.New("earmark overwrites nothing; choose a new or empty folder, or delete this one")

func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !IsPartial(entry.Name()) && entry.Name() != ".DS_Store" {
			return fmt.Errorf("%s already holds %s, and %w", dir, entry.Name(), ErrOccupied)
		}
	}
	return unlessGone(err)
}

// Folder has fill write into a hidden folder, and moves the result to dir, which must be new or empty.
// Of several that fill one folder at once, all but the first to finish get [ErrOccupied].
func Folder(dir string, fill func(partial string) error) error {
	dir = filepath.Clean(dir)
	// An existing folder may be a mount point, a link or the working folder, so it has to stay.
	home := dir
	if !Exists(dir) {
		home = filepath.Dir(dir)
	}
	if err := cmp.Or(checkEmpty(dir), MakeFolder(home)); err != nil {
		return err
	}
	hidden, err := Hidden(home)
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", home, errors.Unwrap(err))
	}
	defer os.RemoveAll(hidden) //nolint:errcheck // a remnant is hidden and harmless
	partial := filepath.Join(hidden, "new")
	if err := os.Mkdir(partial, 0o777); err != nil {
		return err
	}
	if err := fill(partial); err != nil {
		return err
	}
	return holding(dir, func() error {
		if !Exists(dir) {
			return os.Rename(partial, dir)
		}
		if err := checkEmpty(dir); err != nil {
			return err
		}
		return moveAll(partial, dir)
	})
}

// moveAll moves every entry of a folder or, as far as it can see to that, none.
func moveAll(from, to string) error {
	entries, err := os.ReadDir(from)
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, os.RemoveAll(filepath.Join(to, moved.Name())))
			}
			return err
		}
	}
	return err
}
