package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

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

// Locator finds files by paths that were typed on another system, whose accents may be
// stored otherwise and whose case may not have mattered. It is safe for concurrent use.
type Locator struct {
	folders sync.Map // for each folder that was searched, its names by their folded form
}

// Find returns a path as the disk spells it, or as typed if there is no such file. A relative one starts from dir.
func (l *Locator) Find(dir, typed string) (path string, found bool) {
	path = filepath.Clean(filepath.FromSlash(slashed(typed)))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if _, err := os.Stat(path); err == nil {
		return path, true
	}
	if filepath.Dir(path) == path {
		return path, false
	}
	parent, found := l.Find("", filepath.Dir(path))
	if !found {
		return path, false
	}
	name := norm.NFC.String(filepath.Base(path))
	candidates := l.names(parent)[strings.ToLower(name)]
	for _, candidate := range candidates {
		if len(candidates) == 1 || norm.NFC.String(candidate) == name {
			return filepath.Join(parent, candidate), true
		}
	}
	return path, false
}

func (l *Locator) names(folder string) map[string][]string {
	if names, known := l.folders.Load(folder); known {
		return names.(map[string][]string)
	}
	names := map[string][]string{}
	entries, _ := os.ReadDir(folder) // nothing is found in a folder that cannot be read
	for _, entry := range entries {
		folded := strings.ToLower(norm.NFC.String(entry.Name()))
		names[folded] = append(names[folded], entry.Name())
	}
	l.folders.Store(folder, names)
	return names
}
