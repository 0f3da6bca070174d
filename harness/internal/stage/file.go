package stage

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File has write fill a new file, which is removed if that fails. One that exists is left
// alone, with an error that is [fs.ErrExist].
func File(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Replace puts the pieces of data, one after another, in place of any file at the path.
func Replace(path string, data ...[]byte) error {
	partial := filepath.Join(filepath.Dir(path), prefix+rand.Text())
	err := File(partial, func(w io.Writer) error {
		for _, piece := range data {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return err
}

// Cause strips the name of a partial file from an error, leaving "no space left on device".
func Cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
