package staging

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File has write fill a new file. One that exists is left alone, with an error that is [fs.ErrExist].
// The writer can seek.
func File(path string, write func(io.Writer) error) error {
	taken := &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	if Exists(path) {
		Tidy(filepath.Dir(path))
		return taken
	}
	return put(path, 0o666, write, func(partial, path string) error {
		return holding(path, func() error {
			if Exists(path) {
				return taken
			}
			return os.Rename(partial, path)
		})
	})
}

// Replace puts the pieces of data, one after another, in place of any file at the path.
func Replace(path string, data ...[]byte) error { return ReplaceWith(path, pieces(data...)) }

// ReplaceWith is [File] for a path at which a file may be overwritten.
func ReplaceWith(path string, write func(io.Writer) error) error {
	return put(path, 0o666, write, os.Rename)
}

// ReplacePrivate is [Replace] for a file that only its owner may read.
func ReplacePrivate(path string, data []byte) error { return put(path, 0o600, pieces(data), os.Rename) }

func pieces(data ...[]byte) func(io.Writer) error {
	return func(w io.Writer) error {
		for _, piece := range data {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	}
}

// put gives a file its name only once it is whole.
func put(path string, mode fs.FileMode, write func(io.Writer) error, rename func(from, to string) error) error {
	partial := partialIn(filepath.Dir(path))
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		err = errors.Join(write(file), file.Close())
	}
	if err == nil {
		err = rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == partial {
		return &fs.PathError{Op: failed.Op, Path: path, Err: failed.Err}
	}
	return err
}

// Cause strips the name of a file from an error, leaving "no space left on device".
func Cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
