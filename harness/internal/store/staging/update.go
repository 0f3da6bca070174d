package staging

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Change is what happens to a folder's present files before new ones come in. Names have slashes.
type Change struct {
	Move   map[string]string `json:"move"` // from a name to a free one
	Remove []string          `json:"remove"`
}

const (
	// pending is the folder that holds a change and its new files, from when they are complete until
	// they are applied.
	pending    = ".earmark-pending"
	changeName = "change.json"
	newFiles   = "new"
	awaySuffix = ".unfinished"
)

// Update applies a change to a folder that the caller holds, and adds the files that fill writes. If fill fails,
// nothing changes. A process that is killed leaves the folder as it was, or as it was to be, or absent;
// [Hold] then brings it back.
func Update(dir string, change Change, fill func(partial string) error) error {
	hidden, err := Hidden(dir)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(hidden) }()
	if err := fill(filepath.Join(hidden, newFiles)); err != nil {
		return err
	}
	text, err := json.Marshal(change)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(hidden, changeName), text, 0o666); err != nil {
		return err
	}
	if err := os.Rename(hidden, filepath.Join(dir, pending)); err != nil {
		return err
	}
	if dir, err = realPath(dir); err != nil {
		return err
	}
	return finish(dir)
}

// finish completes an [Update] that has its new files, if there is one. The path is a real one.
func finish(dir string) (err error) {
	// The folder has another name while it is neither old nor new. A mount point cannot, and is changed in view.
	away := dir + awaySuffix
	wasAway := !Exists(dir) && Exists(filepath.Join(away, pending))
	switch {
	case !wasAway && !Exists(filepath.Join(dir, pending)):
		return nil
	case wasAway || os.Rename(dir, away) == nil:
		err = errors.Join(apply(away), os.Rename(away, dir))
	default:
		err = apply(dir)
	}
	if err != nil {
		return fmt.Errorf("%w; the new files wait in %s, and the next run moves them in", err, pending)
	}
	return os.RemoveAll(filepath.Join(dir, pending))
}

// apply can be interrupted anywhere and run again. It touches nothing outside the folder.
func apply(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := applyChange(root); err != nil {
		return err
	}
	staged := path.Join(pending, newFiles)
	return unlessGone(fs.WalkDir(root.FS(), staged, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return move(root, name, name[len(staged)+1:])
	}))
}

// applyChange ends by deleting the change, which must not be applied to the new files.
func applyChange(root *os.Root) error {
	text, err := root.ReadFile(path.Join(pending, changeName))
	if err != nil {
		return unlessGone(err)
	}
	var change Change
	if err := json.Unmarshal(text, &change); err != nil {
		return err
	}
	for from, to := range change.Move {
		if err := unlessGone(move(root, from, to)); err != nil {
			return err
		}
		_ = root.Remove(path.Dir(from)) // only if it is now empty
	}
	for _, name := range change.Remove {
		if err := unlessGone(root.Remove(name)); err != nil {
			return err
		}
		_ = root.Remove(path.Dir(name))
	}
	return root.Remove(path.Join(pending, changeName))
}

func move(root *os.Root, from, to string) error {
	if err := root.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	return root.Rename(from, to)
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Exists holds for a link too, wherever it leads.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
