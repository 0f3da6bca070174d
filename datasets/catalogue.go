// Package datasets is the catalogue of public datasets: where each comes from, whose
// it is, and how it is laid out. Downloads land in the folders beside it.
package datasets

import (
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"earmark/harness/setting"
)

//go:embed *.yaml
var files embed.FS

// Entry describes one public dataset.
type Entry struct {
	Name     string
	Title    string        `key:"title" required:"true"`
	Source   string        `key:"source" required:"true"` // a page for people
	Licence  string        `key:"licence" required:"true"`
	Citation string        `key:"citation" required:"true"`
	File     string        `key:"file"`                   // the table, if that is all there is
	Layout   *setting.Node `key:"layout" required:"true"` // keys of an experiment's dataset section
	Download Download      `key:"download"`
}

// Download says how to get a dataset, and how to know it.
type Download struct {
	Address string   `key:"address" required:"true"`                        // of the folder that holds the files
	Files   []string `key:"files" required:"true"`                          // names within it
	Form    string   `key:"form" required:"true" oneof:"plain tar.gz sofa"` // what they are
	Folder  string   `key:"folder"`                                         // the part of an archive to keep
	// Digest is the SHA-256 of the unpacked content: of sounds' samples, and of other files' bytes.
	Digest string `key:"digest" required:"true"`
	// Unconfirmed marks a digest taken from a copy that was not compared with the source.
	Unconfirmed bool `key:"unconfirmed"`
}

// Credit is what a report on this data should say.
func (e Entry) Credit() string { return e.Citation + ". " + e.Licence + "." }

// Dir is where the dataset is fetched to, under the working folder.
func (e Entry) Dir() string { return filepath.Join("datasets", e.Name) }

// All returns the catalogue in order of name.
func All() []Entry { return slices.Clone(catalogue()) }

var catalogue = sync.OnceValue(func() (entries []Entry) {
	names, _ := fs.Glob(files, "*.yaml")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		entry, err := setting.Read[Entry](string(text), setting.Source{Name: name})
		if err != nil {
			panic(err) // the files are built in
		}
		entry.Name = strings.TrimSuffix(name, ".yaml")
		entries = append(entries, *entry)
	}
	return entries
})

// Names lists the catalogue.
func Names() (names []string) {
	for _, entry := range catalogue() {
		names = append(names, entry.Name)
	}
	return names
}

// Find returns the entry of that name.
func Find(name string) (Entry, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return catalogue()[i], nil
	}
	return Entry{}, fmt.Errorf("the catalogue has no dataset %q; %s", name, setting.Suggest(name, Names()))
}
