package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/setting"
)

// KeysFile is the log that is read unasked, if it lies beside recordings.
const KeysFile = "keys.csv"

// ReadKeys reads the takes of one log, which need not say whose they are.
func ReadKeys(file string) ([]dataset.Take, error) {
	return keylog.Read(file, file, keylog.Options{Roles: Roles, Fold: norm.NFC.String})
}

// keysAlone reports whether the log is all the data.
func (s Settings) keysAlone() bool {
	return s.Keys != "" && s.Path == "" && s.Manifest == "" && s.Name == ""
}

// placeKeys makes a log that stands alone the dataset's path. Its name may hold the pattern.
func (l *loader) placeKeys(ctx context.Context) error {
	if !l.keysAlone() {
		return nil
	}
	keys := string(l.Keys)
	if brace := strings.IndexAny(keys, "{*"); brace >= 0 && l.Pattern == "" {
		dir, _ := filepath.Split(keys[:brace])
		keys, l.Pattern = cmp.Or(dir, "."), filepath.ToSlash(keys[len(dir):])
	}
	l.Path, l.Keys, l.mustBeLog = setting.Path(keys), "", true
	if l.Pattern != "" || !isDir(keys) {
		return CheckPattern(l.Pattern)
	}
	files, err := logsIn(ctx, keys)
	if err != nil {
		return err
	}
	if l.Pattern = "**/*" + path.Ext(files[0]); strings.Count(files[0], "/") == 2 {
		l.Pattern = withoutExtension(DefaultPattern) + path.Ext(files[0])
	}
	return nil
}

// logsIn returns a folder's key logs, by their paths within it.
func logsIn(ctx context.Context, dir string) ([]string, error) {
	listing, err := List(ctx, dir)
	files := slice.Filter(listing.Files, func(file string) bool {
		return (HasTableName(file) || path.Ext(file) == "") && keylog.Recognise(filepath.Join(dir, file)) != nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("dataset.keys: %s holds no key log", dir)
	}
	return files, err
}

// isLog keeps a key log from being read as a table, whose every key would be a take.
func (l *loader) isLog(file string) bool {
	return l.mustBeLog || l.Manifest == "" && keylog.Recognise(file, l.Sheets...) != nil
}

// readLogs returns the takes of each file. They have the file's labels, which win over their own.
func (l *loader) readLogs(ctx context.Context, paths []string, files []dataset.Take) ([][]dataset.Take, error) {
	options := keylog.Options{
		Roles: l.Columns.places, Labels: l.Columns.Labels, Fold: norm.NFC.String, Sheets: l.Sheets,
	}
	if l.Lookalikes == Same {
		options.Fold = sheet.Gist
	}
	if l.Manifest == "" { // whose times the unit would be of
		options.Unit = l.Columns.TimeUnit
	}
	logs := make([][]dataset.Take, len(paths))
	return logs, parallel.For(ctx, len(paths), func(i int) (err error) {
		logs[i], err = keylog.Read(paths[i], files[i].Path, options)
		for _, name := range slices.Concat(dataset.Identifying, slices.Collect(maps.Keys(files[i].Labels))) {
			value, _ := files[i].Label(name)
			for t := 0; t < len(logs[i]) && value != ""; t++ {
				logs[i][t].SetLabel(name, value)
			}
		}
		return err
	})
}

// listLogs makes the takes of some logs the dataset.
func (l *loader) listLogs(ctx context.Context, paths []string, files []dataset.Take) error {
	logs, err := l.readLogs(ctx, paths, files)
	if err != nil {
		return err
	}
	l.data.Takes = slices.Concat(logs...)
	holders := map[string]int{}
	for _, take := range l.data.Takes {
		if take.User == "" {
			return fmt.Errorf("%s: the key log does not say who typed; name its column in dataset.columns.user, "+
				`or let the files' names say it, as with pattern: "{session}/{user}.csv"`, take.Path)
		}
		for label := range take.Labels {
			holders[label]++
		}
	}
	for _, take := range l.data.Takes { // a label is one that every take has
		maps.DeleteFunc(take.Labels, func(label, _ string) bool { return holders[label] < len(l.data.Takes) })
	}
	return nil
}

// joinKeys gives each recording its keys. A log that nobody asked for may be of something else, and stops nothing.
func (l *loader) joinKeys(ctx context.Context) error {
	if l.Keys != "" {
		keys := string(l.Keys)
		if beside := filepath.Join(l.dir, filepath.Base(keys)); !l.hasKeysAt(keys) && l.hasKeysAt(beside) {
			keys = beside
		}
		return l.pairKeys(ctx, keys)
	}
	keys, found := l.disk.Find(l.dir, KeysFile)
	if !found || l.Simulate != "" || l.data.Takes[0].Audio == nil || keylog.Recognise(keys) == nil {
		return nil
	}
	if err := l.pairKeys(ctx, keys); err != nil {
		l.warn("the key log is not used: %v", err)
	} else if _, found := l.disk.Find(l.dir, timingsFile); !found && l.Table == timingsFile {
		l.Table = "" // the log takes its place
	}
	return nil
}

// hasKeysAt reports whether any of some takes has a file by a pattern.
func (l *loader) hasKeysAt(pattern string) bool {
	return slices.ContainsFunc(slice.Sample(l.data.Takes, 20), func(take dataset.Take) bool {
		file, err := take.FillIn(pattern)
		_, found := l.disk.Find("", file)
		return err == nil && found
	})
}

// keyFiles returns the logs at a place, and for each take the one that is its own, unless they are everyone's.
func (l *loader) keyFiles(ctx context.Context, place string) (files, own []string, err error) {
	own = make([]string, len(l.data.Takes))
	if isDir(place) {
		if files, err = logsIn(ctx, place); err != nil {
			return nil, nil, err
		}
		layouts := slice.Map([]string{"{path}", "{user}/{session}/{take}", "{user}/{session}", "{user}"},
			func(layout string) string { return filepath.Join(place, layout+path.Ext(files[0])) })
		at := slices.IndexFunc(layouts, l.hasKeysAt)
		if at < 0 {
			return slice.Map(files, func(file string) string { return filepath.Join(place, file) }), nil, nil
		}
		place, files = layouts[at], nil
	}
	for i, take := range l.data.Takes {
		if own[i], err = take.FillIn(place); err != nil {
			return nil, nil, fmt.Errorf("dataset.keys: %w", err)
		}
		if file, found := l.disk.Find("", own[i]); found {
			own[i], files = file, append(files, file)
		}
	}
	if files == nil {
		return nil, nil, fmt.Errorf("dataset.keys: there is no %s", own[0])
	}
	return slice.Distinct(files), own, nil
}

// pairKeys matches logged takes and recordings on those of user, session and take that the log has.
func (l *loader) pairKeys(ctx context.Context, place string) error {
	paths, own, err := l.keyFiles(ctx, place)
	if err != nil {
		return err
	}
	logs, err := l.readLogs(ctx, paths, slice.Map(paths, func(p string) dataset.Take { return dataset.Take{Path: p} }))
	if err != nil {
		return err
	}
	l.respell(append(logs, l.data.Takes)...)
	logged := map[[4]string]*dataset.Take{}
	for i, takes := range logs {
		for t, take := range takes {
			name := [4]string{take.User, take.Session, take.Take, paths[i]}
			if own == nil {
				name[3] = ""
			}
			if other := logged[name]; other != nil {
				return fmt.Errorf("%s and %s are both %s", other.Path, take.Path, take.Identity())
			}
			logged[name] = &takes[t]
		}
	}
	keys, owners := make([][]dataset.Key, len(l.data.Takes)), map[*dataset.Take]*dataset.Take{}
	var without []string
	for i := range l.data.Takes {
		take, file := &l.data.Takes[i], ""
		if own != nil {
			file = own[i]
		}
		log := findLogged(logged, take, file)
		switch other := owners[log]; {
		case log == nil:
			keys[i], without = []dataset.Key{}, append(without, take.Place())
		case other != nil && !sameTake(other, take):
			return fmt.Errorf("the keys at %s could be those of %s or of %s; give the log the columns user, "+
				"session and take, or each recording a log of its own", log.Path, other.Place(), take.Place())
		default:
			keys[i], owners[log] = log.Keys, take
		}
	}
	if len(without) == len(keys) {
		return fmt.Errorf("%s has no keys for any recording, such as %s", place, l.data.Takes[0].Identity())
	}
	if without != nil {
		l.warn("no keys are logged for %s: %s", wording.Count(len(without), "recording"), wording.Some(without))
	}
	for i := range keys {
		l.data.Takes[i].Keys = keys[i]
	}
	return nil
}

func findLogged(logged map[[4]string]*dataset.Take, take *dataset.Take, file string) *dataset.Take {
	for _, user := range []string{take.User, ""} {
		for _, session := range []string{take.Session, ""} {
			for _, name := range []string{take.Take, ""} {
				if log := logged[[4]string{user, session, name, file}]; log != nil {
					return log
				}
			}
		}
	}
	return nil
}

// keysFromTimings lets a table of a phrase's timings serve as the log, where there is no other.
func (l *loader) keysFromTimings() error {
	if l.data.Takes[0].Keys == nil {
		keylog.FromTimings(l.data.Takes, l.data.Columns)
	}
	return nil
}
