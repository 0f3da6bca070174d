package source

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Locator finds files by paths that were typed on another system, whose accents may be
// stored otherwise and whose case may not have mattered. It is safe for concurrent use.
type Locator struct {
	mutex   sync.Mutex
	folders map[string]map[string][]string // for each folder that was searched, its names by their folded form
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
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.folders == nil {
		l.folders = map[string]map[string][]string{}
	}
	if l.folders[folder] == nil {
		names := map[string][]string{}
		entries, _ := os.ReadDir(folder) // nothing is found in a folder that cannot be read
		for _, entry := range entries {
			folded := strings.ToLower(norm.NFC.String(entry.Name()))
			names[folded] = append(names[folded], entry.Name())
		}
		l.folders[folder] = names
	}
	return l.folders[folder]
}
