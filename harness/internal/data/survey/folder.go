package survey

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

func (s *Survey) openFolder(ctx context.Context) error {
	if source.IsRecorded(s.Path) { // which leaves nothing to guess
		return s.try(ctx, s.Settings)
	}
	listing, err := source.List(ctx, s.Path)
	if err != nil {
		return err
	}
	sounds, sheets := slice.Filter(listing.Files, audio.HasSoundName), slice.Filter(listing.Files, isSheetAtTop)
	if sounds != nil {
		err = s.openRecordings(ctx, s.findProbe(sounds), sheets)
	} else {
		err = s.openTables(ctx, slice.Filter(listing.Files, func(file string) bool {
			return source.HasTableName(file) ||
				path.Ext(file) == "" && keylog.Recognise(filepath.Join(s.Path, file)) != nil
		}))
	}
	if err == nil {
		err = s.narrow(ctx)
	}
	if err == nil {
		s.findUnread(listing.Files)
	}
	return err
}

// openTables opens those that have the commonest extension, as one table.
func (s *Survey) openTables(ctx context.Context, tables []string) (err error) {
	if tables == nil {
		return fmt.Errorf("%s holds neither sound files nor tables", s.Path)
	}
	tables = slices.MaxFunc(slice.GroupBy(tables, path.Ext), func(a, b []string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(path.Ext(b[0]), path.Ext(a[0]))) // .csv before .txt
	})
	file, settings := filepath.Join(s.Path, tables[0]), s.Settings
	var header []string
	for _, table := range slice.Sample(tables, 3) { // a folder of logs may also hold a table of its users
		if log := keylog.Recognise(filepath.Join(s.Path, table)); log != nil && header == nil {
			header = log.Names
		}
	}
	if header != nil {
		settings.Path, settings.Keys = "", settings.Path
		logs := slice.Filter(tables, func(t string) bool { return keylog.Recognise(filepath.Join(s.Path, t)) != nil })
		tables, settings.Exclude, file = logs, without(tables, logs), filepath.Join(s.Path, logs[0])
		if settings.Exclude != nil {
			s.guess("these files do not look like key logs, and are left out: %s", wording.Some(settings.Exclude))
		}
	}
	if s.Pattern != "" {
		return s.try(ctx, settings)
	}
	if len(tables) == 1 {
		return s.openSheet(ctx, file)
	}
	if header == nil {
		table, err := source.ReadSheet(file)
		if err != nil {
			return err
		}
		header = table.Header.Cells
	}
	roles := source.Roles(header)
	_, hasUsers := roles["user"]
	_, hasSessions := roles["session"]
	switch {
	case hasUsers && hasSessions:
		settings.Pattern = "**/*" + path.Ext(file)
	case hasUsers && strings.Contains(tables[0], "/") && speaksOf(training, tested, occasion)(path.Dir(tables[0])):
		settings.Pattern = "{session}/**/*" + path.Ext(file)
	case hasUsers:
		settings.Pattern = "**/{session}" + path.Ext(file)
	default:
		settings.Pattern, err = s.guessPattern(tables)
	}
	if err == nil {
		err = s.try(ctx, settings)
	}
	const year2001 = 1e9 // in seconds since 1970; smaller units give more
	if err == nil && len(s.Data.Columns) == 1 && s.Data.Takes[0].Values[0] > year2001 {
		return fmt.Errorf("%s holds only times of day, as a log of events does, and no features", file)
	}
	return err
}

// findUnread lists the files that play no part. A run itself names those that a pattern leaves out.
func (s *Survey) findUnread(files []string) {
	used := []string{s.Settings.Table, filepath.Base(string(cmp.Or(s.Settings.Manifest, s.Settings.Path)))}
	if s.Data.Takes[0].Keys != nil || s.Settings.Keys != "" {
		used = append(used, filepath.Base(cmp.Or(string(s.Settings.Keys), source.KeysFile)))
	}
	for _, take := range s.Data.Takes {
		file := path.Join(s.Settings.Root, take.Path)
		used = append(used, file)
		if cut := s.Settings.Cut; cut != nil {
			used = append(used, beside(file, path.Ext(cmp.Or(cut.Marks, string(s.Settings.Keys)))))
		}
	}
	used = append(used, string(relative(s.Settings.Probe, s.Path)))
	s.Unread = without(slice.Map(files, norm.NFC.String), used)
	if s.Settings.Pattern != "" {
		s.Unread = slices.DeleteFunc(s.Unread, func(file string) bool {
			return audio.HasSoundName(file) || path.Ext(file) == path.Ext(s.Settings.Pattern)
		})
	}
}

func isSheetAtTop(file string) bool {
	return !strings.Contains(file, "/") &&
		slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(path.Ext(file)))
}

var probeWords = strings.Fields("probe stimulus excitation chirp sweep")

// findProbe takes the one file that is named like a probe for it, unless one was given. It returns the other files.
func (s *Survey) findProbe(sounds []string) []string {
	probes := slice.Filter(sounds, func(file string) bool { return hasWord(path.Base(file), probeWords) })
	if s.Probe == "" && len(probes) == 1 && len(sounds) > 1 {
		s.Settings.Probe = setting.Path(filepath.Join(s.Path, probes[0]))
		s.guess("%s is taken for the sound that was played in every take; if it is not, move it out of the folder",
			probes[0])
	}
	if probe := string(relative(s.Settings.Probe, s.Path)); slices.Contains(sounds, probe) && len(sounds) > 1 {
		s.Settings.Exclude = []string{probe}
	}
	return without(sounds, s.Settings.Exclude)
}

// openRecordings goes by a manifest if there is one, and otherwise by the files' names.
func (s *Survey) openRecordings(ctx context.Context, sounds, sheets []string) (err error) {
	const mostSheets = 10 // more are data of their own, such as one for each take
	if len(sheets) > mostSheets {
		sheets = nil
	}
	if manifest := s.findManifest(ctx, sheets); manifest != "" {
		s.guess("%s lists the recordings, so it is used as the manifest", manifest)
		return s.openSheet(ctx, filepath.Join(s.Path, manifest))
	}
	settings := s.Settings
	if i := slices.IndexFunc(sounds, audio.IsRawName); i >= 0 {
		s.guessRaw(sounds[i], &settings)
	}
	if s.Pattern == "" {
		if settings.Pattern, err = s.guessPattern(sounds); err != nil {
			return err
		}
	}
	if err := s.try(ctx, settings); err != nil {
		return err
	}
	if err := s.leaveOutNonUsers(ctx); err != nil {
		return err
	}
	settings = s.Settings
	for _, name := range without(sheets, []string{source.KeysFile}) {
		settings.Table, settings.Keys = name, ""
		if file := filepath.Join(s.Path, name); keylog.Recognise(file) != nil {
			settings.Table, settings.Keys = "", setting.Path(file)
		}
		if s.try(ctx, settings) == nil {
			break
		}
	}
	return nil
}

// findManifest returns the sheet that lists the most recordings, if any does and no pattern was given.
func (s *Survey) findManifest(ctx context.Context, sheets []string) (best string) {
	most := 0
	for _, sheet := range sheets {
		var other Survey
		if s.Pattern == "" && other.openSheet(ctx, filepath.Join(s.Path, sheet)) == nil &&
			other.Settings.Manifest != "" && len(other.Data.Takes) > most {
			best, most = sheet, len(other.Data.Takes)
		}
	}
	return best
}

func (s *Survey) guessRaw(file string, settings *source.Settings) {
	if audio.IsRawName(file) {
		settings.Raw = &audio.RawFormat{Rate: 44100, Channels: 1, Encoding: "s16le"}
		s.guess("the files have no header, and are taken as 16-bit mono at 44100 Hz; " +
			"if that is wrong, correct dataset.raw")
	}
}

// leaveOutNonUsers drops the likes of "unknown" and "background_noise" from among the users.
func (s *Survey) leaveOutNonUsers(ctx context.Context) error {
	users := dataset.Distinct(s.Data.Takes, "user")
	others := slice.Filter(users, isNoPerson)
	if others == nil || s.Pattern != "" || len(users)-len(others) < max(len(others), 2) {
		return nil
	}
	settings := s.Settings
	for _, take := range s.Data.Takes {
		if !slices.Contains(others, take.User) {
			continue
		}
		if slices.Contains(strings.Split(path.Dir(take.Path), "/"), take.User) {
			take.Path = take.User
		}
		settings.Exclude = append(settings.Exclude, take.Path)
	}
	settings.Exclude = slice.Distinct(settings.Exclude)
	s.guess("these do not look like people, and are left out: %s; if they are, take them off dataset.exclude",
		wording.Some(others))
	return s.try(ctx, settings)
}
