// Package staging writes folders and files whole or not at all, and removes what killed processes left.
package staging

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Hidden makes a folder for partial work within another. The caller removes it.
func Hidden(within string) (string, error) {
	hidden := partialIn(within)
	return hidden, os.Mkdir(hidden, 0o777)
}

// Folder has fill write into a hidden folder, and moves the result to dir, which must be new or empty.
func Folder(dir string, fill func(partial string) error) error {
	dir = filepath.Clean(dir)
	entries, err := os.ReadDir(dir)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	for _, entry := range entries {
		if !IsPartial(entry.Name()) && entry.Name() != ".DS_Store" {
			return fmt.Errorf("%s already holds %s, and earmark overwrites nothing; "+
				"choose a new or empty folder, or delete this one", dir, entry.Name())
		}
	}
	// An existing folder may be a mount point, a link or the working folder, so it has to stay.
	home := dir
	if isNew {
		home = filepath.Dir(dir)
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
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
	if isNew {
		return os.Rename(partial, dir)
	}
	return moveAll(partial, dir)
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
