package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/store/staging"
)

// maxVisits is how often links may lead into one folder.
const maxVisits = 1000

// litter is what operating systems and tools leave in folders.
var litter = []string{
	".ds_store", "__macosx", ".appledouble", ".trashes", ".spotlight-v100", ".fseventsd", ".temporaryitems",
	"thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "@eadir", "lost+found", ".git",
}

func isLitter(name string) bool {
	return strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".Trash-") || staging.IsPartial(name) ||
		slices.Contains(litter, strings.ToLower(name))
}

// Listing is what a folder holds, by paths within it that have slashes.
type Listing struct {
	Files  []string // in natural order
	Broken []string // links that lead nowhere, other than to a sound
}

// List walks a folder. It follows links, except into a folder that it is already in, and passes over litter.
func List(ctx context.Context, dir string) (Listing, error) {
	w := walker{root: dir, visits: map[string]int{}}
	resolved, err := resolve(dir)
	if err == nil {
		err = w.walk(ctx, "", []string{resolved})
	}
	return w.Listing, err
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

type walker struct {
	Listing
	root   string
	visits map[string]int
}

// walk lists one folder. The trail holds the real path of each folder from the root down to this one.
func (w *walker) walk(ctx context.Context, prefix string, trail []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(w.root, prefix))
	if err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return wording.NaturalOrder(a.Name(), b.Name()) })
	for _, entry := range entries {
		name := prefix + entry.Name()
		switch {
		case isLitter(entry.Name()):
		case len(w.Files) == MaxTakes:
			return fmt.Errorf("%s holds more than the limit of %d files", w.root, MaxTakes)
		case entry.Type().IsRegular():
			w.Files = append(w.Files, name)
		case entry.IsDir():
			err = w.walk(ctx, name+"/", append(trail, filepath.Join(trail[len(trail)-1], entry.Name())))
		default:
			err = w.follow(ctx, name, trail)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) follow(ctx context.Context, name string, trail []string) error {
	target, err := resolve(filepath.Join(w.root, name))
	holds := func(place string) bool {
		within, err := filepath.Rel(target, place)
		return err == nil && filepath.IsLocal(within)
	}
	switch {
	case err != nil && !audio.HasSoundName(name):
		w.Broken = append(w.Broken, name)
	case err != nil || !isDir(target):
		w.Files = append(w.Files, name) // reading it will tell what is wrong
	case !slices.ContainsFunc(trail, holds):
		w.visits[target]++
		if w.visits[target] > maxVisits {
			return fmt.Errorf("links under %s lead to %s more than %d times; remove them", w.root, target, maxVisits)
		}
		return w.walk(ctx, name+"/", append(trail, target))
	}
	return nil
}
