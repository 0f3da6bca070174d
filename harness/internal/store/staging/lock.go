package staging

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const lockPrefix = ".earmark-lock-"

// Hold waits until nobody else holds a file or folder, which need not exist, and then completes any [Update] of it
// that was interrupted. The system ends the hold of a killed process. A holder must not ask for the same path again.
func Hold(path string) (release func(), err error) {
	path, err = realPath(path)
	if err != nil {
		return nil, err
	}
	// The lock lies beside the folder, which an update renames. Where nothing can be made there, nothing is renamed.
	name := fmt.Sprint(lockPrefix, crc32.ChecksumIEEE([]byte(strings.ToLower(filepath.Base(path)))))
	release, err = lock(filepath.Join(filepath.Dir(path), name))
	if err != nil {
		release, err = lock(filepath.Join(path, name))
	}
	if err != nil { // the folder can only be read, or its file system has no locks
		release = func() {}
	}
	if err := finish(path); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func holding(path string, do func() error) error {
	release, err := Hold(path)
	if err != nil {
		return err
	}
	defer release()
	return do()
}

// lock leaves no file behind. So one who has waited may hold a file that has lost its name, and starts again.
func lock(path string) (unlock func(), err error) {
	for {
		file, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		_ = file.Chmod(0o666) // for the other users of a shared folder
		held, _ := file.Stat()
		named, _ := os.Stat(path)
		if held == nil || os.SameFile(held, named) {
			return func() {
				_ = os.Remove(path) // a lock that stays is used again
				_ = file.Close()
			}, nil
		}
		_ = file.Close()
	}
}

// MakeFolder is [os.MkdirAll], but it never puts a new folder in the place of one that an [Update] has renamed.
func MakeFolder(dir string) error {
	dir = filepath.Clean(dir)
	if Exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	if err := MakeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	return holding(dir, func() error { return os.MkdirAll(dir, 0o777) })
}

// realPath follows a link to a folder, even if that folder is absent.
func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	target, errLink := os.Readlink(dir)
	switch {
	case errLink != nil:
		return dir, err
	case filepath.IsAbs(target):
		return filepath.Clean(target), nil
	}
	return filepath.Join(filepath.Dir(dir), target), nil
}
