// Package source lists a dataset's takes from a folder, a manifest, a table, a key log or a simulator.
//
// [Load] lists the takes as they lie, and then arranges them: it joins a table, selects, cuts, makes
// sessions and renders. It decodes sound only to find presses: each take gets a [dataset.Source] that does so
// on demand.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/setting"
)

// MaxTakes is the most takes in a dataset, and the most files in its folder.
const MaxTakes = 5_000_000

type cacheKey struct{}

// WithCache has [Load]'s takes keep what ffmpeg decodes in the cache that open gives. If it gives
// none, as where there is no home folder, they are decoded once in each process.
func WithCache(ctx context.Context, open func() (*cache.Store, error)) context.Context {
	return context.WithValue(ctx, cacheKey{}, open)
}

func cacheOf(ctx context.Context) *cache.Store {
	if open, given := ctx.Value(cacheKey{}).(func() (*cache.Store, error)); given {
		if store, err := open(); err == nil {
			return store
		}
	}
	return nil
}

// loader builds a dataset from its settings.
type loader struct {
	Settings
	data  *dataset.Dataset
	cache *cache.Store
	disk  Locator
	dir   string // the folder that holds the data, if it is on disk

	mustBeLog bool // Path is what dataset.keys named
}

// Load lists the takes, and keeps no audio. The seed is that of simulation and rendering.
func Load(ctx context.Context, s Settings, seed int) (*dataset.Dataset, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	l := &loader{Settings: s, data: &dataset.Dataset{}, cache: cacheOf(ctx)}
	for _, step := range []func() error{
		l.consultCatalogue,
		func() error { return l.placeKeys(ctx) },
		func() error { return l.list(ctx, seed) },
		l.recogniseSimulated,
		func() error { return l.arrange(ctx) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	ReadTogether(l.data.Takes)
	if err := l.render(seed); err != nil {
		return nil, err
	}
	if s.Probe != "" {
		l.data.Probe = l.file(string(s.Probe))
	}
	return l.data, ctx.Err()
}

// consultCatalogue fills in the place and layout of a public dataset.
func (l *loader) consultCatalogue() error {
	if l.Name == "" {
		return nil
	}
	entry, err := datasets.Find(l.Name)
	if err != nil {
		return err
	}
	if l.Path == "" {
		if !isDir(entry.Dir()) {
			return fmt.Errorf("the dataset %s is not in %s; get it with `earmark fetch %[1]s`, "+
				"or say where it lies with --data PATH", entry.Name, entry.Dir())
		}
		l.Path = setting.Path(entry.Dir())
	}
	if entry.File != "" && isDir(string(l.Path)) {
		if chosen := filepath.Base(string(l.Keys)); slices.Contains(entry.Download.Files, chosen) {
			entry.File, l.Keys = chosen, ""
		}
		l.Path = setting.Path(filepath.Join(string(l.Path), entry.File))
	}
	var decoder setting.Decoder
	layout := setting.Decode[struct {
		Pattern string  `key:"pattern"`
		Columns Columns `key:"columns"`
	}](&decoder, entry.Layout, "layout")
	l.Pattern = cmp.Or(l.Pattern, layout.Pattern)
	l.Columns = l.Columns.over(layout.Columns)
	l.data.Name, l.data.Credit = entry.Name, entry.Credit()
	return decoder.Err()
}

func (l *loader) list(ctx context.Context, seed int) error {
	if l.Simulate != "" {
		return l.listSimulated(seed)
	}
	path := string(cmp.Or(l.Manifest, l.Path))
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no data at %s; correct the path, or say where the data lies with --data PATH", path)
	}
	if err != nil {
		return err
	}
	if absolute, err := filepath.Abs(path); err == nil {
		l.data.Name = cmp.Or(l.data.Name, filepath.Base(absolute))
	}
	if filepath.Base(path) == RecordedManifest && IsRecorded(filepath.Dir(path)) {
		path = filepath.Dir(path)
	}
	if IsRecorded(path) {
		l.dir = path
		return l.listRecorded(ctx)
	}
	if info.IsDir() && l.Manifest == "" {
		l.dir = path
		return l.listFolder(ctx)
	}
	if audio.HasSoundName(path) {
		return fmt.Errorf("%s is one recording; a dataset is a folder of them, "+
			"or a manifest that cuts this one into takes", path)
	}
	l.dir = filepath.Dir(path)
	if l.isLog(path) {
		return l.listLogs(ctx, []string{path}, []dataset.Take{{Path: filepath.Base(path)}})
	}
	t, err := l.readTable([]string{path}, nil)
	if err != nil {
		return err
	}
	return l.listRows(ctx, t)
}

func (l *loader) warn(format string, args ...any) {
	l.data.Warnings = append(l.data.Warnings, fmt.Sprintf(format, args...))
}
