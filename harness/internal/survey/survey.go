// Package survey looks at data that earmark has not met: it works out the layout, lists
// what is there and what is wrong, and drafts an experiment that fits.
package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/source"
	"earmark/harness/internal/wording"
	"earmark/harness/setting"
)

// Survey is what was found at one path.
type Survey struct {
	Settings source.Settings
	Data     *source.Inspection
	Guesses  []string // what was assumed, and may be wrong
	Problems []string

	sounds     []sound  // one for each take that could be read
	unreadable []string // what is wrong with each of the others
	spoilt     []*dataset.Take
	foreign    error // the format that has to be converted before any run
}

// Request says what to survey.
type Request struct {
	Path     string // a folder, a manifest, a table or an experiment file
	Pattern  string // in place of a guess
	Progress func(done, total int)
}

// Take surveys the data, and reads all of its sound.
func Take(ctx context.Context, r Request) (*Survey, error) {
	s := &Survey{Settings: source.Settings{Path: setting.Path(r.Path), Pattern: r.Pattern}}
	info, err := os.Stat(r.Path)
	switch {
	case err != nil:
		err = fmt.Errorf("%s: %w", r.Path, errors.Unwrap(err))
	case info.IsDir():
		err = s.openFolder(ctx, r.Path)
	case IsExperiment(r.Path):
		err = s.openExperiment(ctx, r.Path, info.Size())
	default:
		err = s.openSheet(ctx, r.Path)
	}
	if err != nil {
		return nil, err
	}
	if !IsExperiment(r.Path) {
		s.doubtDates()
	}
	s.Problems = append(s.Problems, s.Data.Warnings...)
	if err := s.listen(ctx, r.Progress); err != nil {
		return nil, err
	}
	s.findProblems()
	return s, nil
}

// IsExperiment reports whether a file is named like an experiment.
func IsExperiment(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// try adopts the settings if they load.
func (s *Survey) try(ctx context.Context, settings source.Settings) error {
	data, err := source.Inspect(ctx, settings, 0)
	if err == nil {
		s.Settings, s.Data = settings, data
	}
	return err
}

func (s *Survey) guess(format string, args ...any) {
	s.Guesses = append(s.Guesses, fmt.Sprintf(format, args...))
}

func (s *Survey) openExperiment(ctx context.Context, file string, size int64) error {
	if size > setting.MaxBytes {
		return fmt.Errorf("%s is too large for an experiment", file)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	root, problems := setting.Parse(text, setting.Source{Name: file, Dir: filepath.Dir(file)})
	if len(problems) > 0 {
		return problems.Err()
	}
	if root.Get("dataset") == nil {
		return fmt.Errorf("%s has no dataset section", file)
	}
	var decoder setting.Decoder
	settings := setting.Decode[source.Settings](&decoder, root.Get("dataset"), "dataset")
	if err := decoder.Err(); err != nil {
		return err
	}
	settings.Render = nil // the files are of interest, not what is made of them
	return s.try(ctx, *settings)
}

func (s *Survey) openSheet(ctx context.Context, file string) error {
	settings := source.Settings{Path: setting.Path(file)}
	err := s.try(ctx, settings)
	if nameless, ok := errors.AsType[*source.NoUserColumn](err); ok {
		for _, column := range nameless.Header[:min(3, len(nameless.Header))] {
			settings.Columns.User = column
			if s.try(ctx, settings) == nil && !audio.HasSoundName(s.Data.Takes[0].User) &&
				2*len(dataset.Distinct(s.Data.Takes, "user")) <= len(s.Data.Takes) {
				s.guess("no column is named user, so %q is taken for it", column)
				err = nil
				break
			}
		}
	}
	if err == nil && s.Data.Takes[0].Audio != nil {
		s.Settings.Path, s.Settings.Manifest = "", setting.Path(file)
		s.guessRaw(s.Data.Takes[0].Path, &s.Settings)
		return s.placeColumns(ctx)
	}
	return err
}

// placeColumns adopts what a manifest's cells suggest. Times must lie within the recording.
func (s *Survey) placeColumns(ctx context.Context) error {
	proposed := s.Data.Proposed
	s.Settings.Columns.Path = proposed.Path
	untimed, timed := s.Settings, s.Settings
	timed.Columns.Start, timed.Columns.End = proposed.Start, proposed.End
	if proposed.Start != "" && s.try(ctx, timed) == nil {
		if _, err := s.Data.Takes[0].Audio.Load(); err == nil {
			s.guess("the columns %q and %q hold times, so they are taken for each take's start and end", proposed.Start,
				proposed.End)
			return nil
		}
	}
	return s.try(ctx, untimed)
}

func (s *Survey) guessRaw(file string, settings *source.Settings) {
	if audio.IsRawName(file) {
		settings.Raw = &audio.RawFormat{Rate: 44100, Channels: 1, Encoding: "s16le"}
		s.guess("the files have no header, and are taken as 16-bit mono at 44100 Hz; if that is wrong, " +
			"correct dataset.raw")
	}
}

func (s *Survey) openFolder(ctx context.Context, dir string) error {
	listing, err := source.List(ctx, dir)
	if err != nil {
		return err
	}
	var sounds, sheets []string
	for _, file := range listing.Files {
		if audio.HasSoundName(file) {
			sounds = append(sounds, file)
		} else if slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(path.Ext(file))) &&
			!strings.Contains(file, "/") {
			sheets = append(sheets, file)
		}
	}
	switch {
	case sounds == nil && len(sheets) == 1:
		return s.openSheet(ctx, filepath.Join(dir, sheets[0]))
	case sounds == nil:
		return fmt.Errorf("%s holds no sound files; for a table of features, name its CSV file", dir)
	}
	const mostSheets = 10 // more are data of their own, such as one for each take
	if len(sheets) > mostSheets {
		sheets = nil
	}
	if s.Settings.Pattern == "" && s.adoptManifest(ctx, dir, sheets, len(sounds)) {
		return nil
	}
	if err := s.openSounds(ctx, sounds); err != nil {
		return err
	}
	s.doubtUsers()
	s.joinTable(ctx, sheets)
	return nil
}

func (s *Survey) adoptManifest(ctx context.Context, dir string, sheets []string, sounds int) bool {
	for _, sheet := range sheets {
		var other Survey
		if other.openSheet(ctx, filepath.Join(dir, sheet)) != nil || other.Settings.Manifest == "" {
			continue
		}
		*s = other
		s.guess("%s lists the recordings, so it is used as the manifest", sheet)
		listed := map[string]bool{}
		for _, take := range s.Data.Takes {
			listed[take.Path] = true
		}
		if len(listed) < sounds {
			s.problem("%s lists only %d of the folder's %d sound files", sheet, len(listed), sounds)
		}
		return true
	}
	return false
}

func (s *Survey) openSounds(ctx context.Context, sounds []string) error {
	settings := s.Settings
	if settings.Pattern == "" {
		var other string
		settings.Pattern, other = guessPattern(sounds)
		if other != "" {
			s.guess("the layout can be read in two ways: as %s, which is used, or as %s", settings.Pattern, other)
		}
	}
	if i := slices.IndexFunc(sounds, audio.IsRawName); i >= 0 {
		s.guessRaw(sounds[i], &settings)
	}
	err := s.try(ctx, settings)
	// Files that must be converted should not hide what else is wrong.
	settings.Exclude = slices.DeleteFunc(sounds, func(file string) bool { return !audio.HasForeignName(file) })
	if err == nil || len(settings.Exclude) == 0 || s.try(ctx, settings) != nil {
		return err
	}
	s.foreign = err
	s.problem("%s must be converted: %v", wording.Count(len(settings.Exclude), "file"), err)
	return nil
}

var stem = regexp.MustCompile(`\pL+`)

// doubtUsers notes where ann_a and ann_b count as two users with one take in each session.
func (s *Survey) doubtUsers() {
	users := dataset.Distinct(s.Data.Takes, "user")
	alike := slice.GroupBy(users, stem.FindString)
	sessions := slices.Concat(slices.Collect(maps.Values(s.sessionsByUser()))...)
	if len(sessions) == len(s.Data.Takes) && len(alike) > 1 && 2*len(alike) <= len(users) {
		example := slices.MaxFunc(alike, func(a, b []string) int { return len(a) - len(b) })
		s.guess("the pattern is doubtful: it leaves one take for each user and session, "+
			"and counts %q and %q as two users; "+
			"if they are one, say where the user's name stands with --pattern", example[0], example[1])
	}
}

func (s *Survey) joinTable(ctx context.Context, sheets []string) {
	for _, sheet := range sheets {
		joined := s.Settings
		joined.Table = sheet
		if s.try(ctx, joined) == nil {
			return
		}
		s.problem("%s serves neither as a manifest nor as a table to join, so it is not used; "+
			"`earmark inspect` on that file tells more", sheet)
	}
}
