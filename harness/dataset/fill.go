package dataset

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var placeholder = regexp.MustCompile(`\{[\w.-]+\}`)

// FillIn names a file that belongs to the take. It puts the take's labels in place of a pattern's
// placeholders, and its path without the extension in place of {path}.
func (t Take) FillIn(pattern string) (file string, err error) {
	file = placeholder.ReplaceAllStringFunc(pattern, func(braced string) string {
		name := strings.Trim(braced, "{}")
		value, ok := t.Label(name)
		switch {
		case name == "path":
			value = strings.TrimSuffix(t.Path, path.Ext(t.Path))
		case !ok:
			err = fmt.Errorf("the takes have no label %s; "+
				"there are always {path}, {user}, {session} and {take}", braced)
		case !filepath.IsLocal(value):
			err = fmt.Errorf("the %s %q cannot be part of a file's name", name, value)
		}
		return filepath.FromSlash(value)
	})
	return file, err
}
