package survey

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

func (s *Survey) openFolder(ctx context.Context, dir string) error {
	listing, err := source.List(ctx, dir)
	if err != nil {
		return err
	}
	sounds, sheets := slice.Filter(listing.Files, audio.HasSoundName), slice.Filter(listing.Files, isSheetAtTop)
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
	sounds = s.findProbe(dir, sounds)
	if s.Settings.Pattern == "" && s.adoptManifest(ctx, dir, sheets, len(sounds)) {
		return nil
	}
	if err := s.openSounds(ctx, sounds); err != nil {
		return err
	}
	s.joinTable(ctx, sheets)
	return nil
}

func isSheetAtTop(file string) bool {
	return !strings.Contains(file, "/") &&
		slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(path.Ext(file)))
}

var probeWords = strings.Fields("probe stimulus excitation chirp sweep")

// findProbe takes the one file that is named like a probe for it, unless one was given. It returns the other files.
func (s *Survey) findProbe(dir string, sounds []string) []string {
	given, _ := filepath.Abs(string(s.Settings.Probe))
	root, _ := filepath.Abs(dir)
	probes := slice.Filter(sounds, func(file string) bool {
		if s.Settings.Probe != "" {
			return filepath.Join(root, file) == given
		}
		return hasWord(path.Base(file), probeWords)
	})
	if len(probes) != 1 || len(sounds) == 1 {
		return sounds
	}
	if s.Settings.Probe == "" {
		s.Settings.Probe = setting.Path(filepath.Join(dir, probes[0]))
		s.guess("%s is taken for the sound that was played in every take; if it is not, move it out of the folder",
			probes[0])
	}
	s.Settings.Exclude = probes
	return without(sounds, probes)
}

// adoptManifest uses the sheet that lists the most recordings, if any does.
func (s *Survey) adoptManifest(ctx context.Context, dir string, sheets []string, sounds int) bool {
	var best *Survey
	for _, sheet := range sheets {
		other := &Survey{Settings: s.Settings, Guesses: slices.Clip(s.Guesses)}
		if other.openSheet(ctx, filepath.Join(dir, sheet)) == nil && other.Settings.Manifest != "" &&
			(best == nil || len(other.Data.Takes) > len(best.Data.Takes)) {
			best = other
		}
	}
	if best == nil {
		return false
	}
	*s = *best
	sheet := filepath.Base(string(s.Settings.Manifest))
	s.guess("%s lists the recordings, so it is used as the manifest", sheet)
	listed := len(slice.GroupBy(s.Data.Takes, func(t dataset.Take) string { return t.Path }))
	if listed < sounds {
		s.problem("%s lists only %d of the folder's %d sound files", sheet, listed, sounds)
	}
	return true
}

func (s *Survey) openSounds(ctx context.Context, sounds []string) error {
	settings := s.Settings
	if i := slices.IndexFunc(sounds, audio.IsRawName); i >= 0 {
		s.guessRaw(sounds[i], &settings)
	}
	if settings.Pattern != "" {
		return s.try(ctx, settings)
	}
	pattern, doubt, err := guessPattern(sounds)
	if err != nil {
		return err
	}
	if doubt != "" {
		s.Guesses = slices.Insert(s.Guesses, 0, doubt)
	}
	settings.Pattern = pattern
	if err := s.try(ctx, settings); err != nil {
		return err
	}
	return s.leaveOutNonUsers(ctx)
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
	if others == nil || len(users)-len(others) < max(len(others), 2) {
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
