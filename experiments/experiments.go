// Package experiments embeds the shipped experiment files, so that they run by name anywhere.
package experiments

import (
	"embed"
	"slices"
	"strings"
)

//go:embed *.yaml
var files embed.FS

// Names lists the shipped experiments.
func Names() []string {
	entries, _ := files.ReadDir(".") // the folder is compiled in
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	slices.Sort(names)
	return names
}

// Read returns a shipped experiment's YAML.
func Read(name string) (text []byte, ok bool) {
	text, err := files.ReadFile(name + ".yaml")
	return text, err == nil
}
