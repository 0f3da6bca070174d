package survey

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"earmark/harness/internal/store/staging"
)

// FileFor names the experiment for the data at a path: recordings.yaml for data/recordings.
func FileFor(path string) string {
	path, _ = filepath.Abs(path)
	name := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	name = strings.TrimLeft(name, `-./\`)
	if name == "" {
		name = "experiment"
	}
	return name + ".yaml"
}

// Save writes a draft to a file that must not exist yet.
func Save(path, draft string) error {
	err := staging.File(path, func(w io.Writer) error {
		_, err := io.WriteString(w, draft)
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is; name another file with --out", path)
	}
	return err
}
