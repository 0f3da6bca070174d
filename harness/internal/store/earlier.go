package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"earmark/harness/internal/store/staging"
)

// earlierName is the folder in which replaced results and edited files are kept, under 1, 2 and so on.
const earlierName = "earlier"

// Kept says what was moved out of the way of new results.
type Kept struct {
	Folder string // such as earlier/1
	Names  []string
}

// A run cannot be drawn or checked again without these.
var essentials = []string{RecordName, MetricsName, ScoresName, ObservationsName}

// planChange decides on each file that the old record lists, or that is in a new one's way. It is deleted
// only if it is as earmark wrote it and can be made again from what stays, or if the new file is the same.
func planChange(root *os.Root, old, next Record, redrawn bool) (change staging.Change, kept Kept, err error) {
	found := map[string]string{}
	for _, name := range slices.Concat(old.Files, next.Files) {
		if !fs.ValidPath(name) || name == "." {
			continue
		}
		sum, err := checksumIn(root, name)
		if err == nil {
			found[name] = sum
		} else if !errors.Is(err, fs.ErrNotExist) {
			return change, kept, fmt.Errorf("%s: %w", name, staging.Cause(err))
		}
	}
	same := sameRun(old, next, found, redrawn)
	for name, sum := range found {
		unchanged := sum == next.Checksums[name] || sum == old.Checksums[name] || name == RecordName
		if !unchanged || (!same && slices.Contains(essentials, name)) {
			kept.Names = append(kept.Names, name)
		} else {
			change.Remove = append(change.Remove, name)
		}
	}
	slices.Sort(kept.Names)
	kept.Folder, err = freeEarlier(root)
	change.Move = map[string]string{}
	for _, name := range kept.Names {
		change.Move[name] = path.Join(kept.Folder, name)
	}
	return change, kept, err
}

// sameRun reports whether the new results repeat the old ones, whose run.json nobody has edited.
func sameRun(old, next Record, found map[string]string, redrawn bool) bool {
	expected := old
	if !redrawn {
		expected = next
		expected.Earmark, expected.Files, expected.Checksums = old.Earmark, old.Files, old.Checksums
	}
	sum, _ := checksumOf(expected.file().write) // a hash takes all that is written
	return found[RecordName] == sum &&
		old.Checksums[MetricsName] == next.Checksums[MetricsName] &&
		old.Checksums[ScoresName] == next.Checksums[ScoresName]
}

func freeEarlier(root *os.Root) (string, error) {
	entries, err := fs.ReadDir(root.FS(), earlierName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w", earlierName, staging.Cause(err))
	}
	last := 0
	for _, entry := range entries {
		number, _ := strconv.Atoi(entry.Name())
		last = max(last, number)
	}
	return path.Join(earlierName, strconv.Itoa(last+1)), nil
}

// checksumOf is the checksum of what a function writes.
func checksumOf(write func(io.Writer) error) (string, error) {
	hash := xxh3.New()
	err := write(hash)
	return fmt.Sprintf("xxh3:%016x", hash.Sum64()), err
}

// checksumIn gives a link or a folder a checksum that no file has.
func checksumIn(root *os.Root, name string) (string, error) {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return "not a file", err
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	return checksumOf(func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return errors.Join(err, file.Close())
	})
}
