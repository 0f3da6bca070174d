// Package survey looks at data that earmark has not met: it works out the layout, lists
// what is there and what is wrong, and drafts an experiment that fits.
package survey

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// Survey is what was found at one path.
type Survey struct {
	Settings source.Settings
	Data     *dataset.Dataset
	Guesses  []string // what was assumed, and may be wrong
	Problems []string

	channel    audio.Channel // that is listened to
	sounds     []*sound      // one for each take that could be read
	unreadable []*sound      // the others
	copies     []*sound      // those that are an earlier take again, sample for sample
	leaks      bool          // still other takes share sound
}

// Request says what to survey.
type Request struct {
	Path     string // a folder, a manifest, a table or an experiment file
	Pattern  string // in place of a guess
	Probe    string // a file of the sound that was played
	Progress func(done, total int)
}

// Take surveys the data, and reads all of its sound.
func Take(ctx context.Context, r Request) (*Survey, error) {
	s := &Survey{Settings: source.Settings{Path: setting.Path(r.Path), Pattern: r.Pattern}}
	s.Settings.Probe = setting.Path(r.Probe)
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
	if err == nil && r.Probe != "" {
		_, err = audio.Read(r.Probe, nil)
	}
	if err != nil {
		return nil, err
	}
	if !IsExperiment(r.Path) {
		s.proposeCuts(ctx)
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
	data, err := source.Load(ctx, settings, 0)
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
	if channel := root.Get("audio", "channel"); channel != nil {
		_ = s.channel.UnmarshalText([]byte(channel.Text)) // a run says what is wrong with it
	}
	settings.Render = nil // the files are of interest, not what is made of them
	return s.try(ctx, *settings)
}
