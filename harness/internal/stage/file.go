package stage

import (
	"errors"
	"io"
	"os"
)

// File has write fill a new file, which is removed if that fails. One that exists is left
// alone, with an error that is [fs.ErrExist].
func File(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
