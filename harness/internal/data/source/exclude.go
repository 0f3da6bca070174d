package source

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// exclusions knows which files to leave out.
type exclusions struct {
	entries []string
	plain   map[string]int // the index of each entry without wildcards
	wild    map[int]template
	used    []bool
}

func parseExclusions(entries []string) (*exclusions, error) {
	e := &exclusions{entries, map[string]int{}, map[int]template{}, make([]bool, len(entries))}
	for i, entry := range entries {
		entry = lowerExtension(path.Clean(slashed(norm.NFC.String(entry))))
		t, err := parseTemplate(entry, withWildcards)
		switch {
		case err != nil:
			return nil, fmt.Errorf("an entry %w", err)
		case strings.Contains(entry, "*"):
			e.wild[i] = t
		default:
			e.plain[entry] = i
		}
	}
	return e, nil
}

func lowerExtension(file string) string {
	return withoutExtension(file) + strings.ToLower(path.Ext(file))
}

// covers reports whether an entry names the file, or a folder that it lies in.
func (e *exclusions) covers(file string) (covered bool) {
	for part := file; len(e.entries) > 0 && part != "." && part != "/"; part = path.Dir(part) {
		for _, form := range [...]string{lowerExtension(part), lowerExtension(path.Base(part))} {
			if i, found := e.plain[form]; found {
				e.used[i], covered = true, true
			}
			for i, t := range e.wild {
				if values, _, _ := t.match(form); values != nil {
					e.used[i], covered = true, true
				}
			}
		}
	}
	return covered
}

// warnOfUnused names the entries that have matched no file.
func (l *loader) warnOfUnused(e *exclusions) {
	for i, used := range e.used {
		if !used {
			l.warn("dataset.exclude: %q matches no file", e.entries[i])
		}
	}
}
