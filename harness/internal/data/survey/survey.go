// Package survey looks at data that earmark has not met, and drafts an experiment that fits.
//
// [Take] has three steps. It opens the data, which means guessing what the names of its files or columns say.
// It listens to the takes. Then it tries drafts, the best first, until one passes the plan and the checks of a
// real run. What is wrong with the data is what that trial found.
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
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// Request says what to survey.
type Request struct {
	Path       string // a folder, a manifest, a table, a recording or an experiment file
	Pattern    string // in place of a guess
	Probe      string // a file of the sound that was played
	MeasureAll bool   // listen to every take, and not only to a large sample
	Progress   func(stage string, done, total int)
	// Ask returns the index of one of the answers. It is nil where there is nobody to ask.
	Ask func(question string, answers []string) (int, error)
}

// Survey is what was found at one path.
type Survey struct {
	Request
	Settings source.Settings
	Data     *dataset.Dataset
	Guesses  []string // what was assumed, and may be wrong
	Problems []string
	Unread   []string // files of the folder that play no part

	sounds     []*sound // one for each take that could be read
	unreadable []*sound // the others
	clock      string   // a sentence on that of the key log
	draft      *draft   // nil if none runs
	refusal    error    // why none does
	sampled    bool     // only some takes were heard, so a refusal may be due to the others
}

// Take surveys the data.
func Take(ctx context.Context, r Request) (*Survey, error) {
	s := &Survey{Request: r}
	s.Settings = source.Settings{Path: setting.Path(r.Path), Pattern: r.Pattern, Probe: setting.Path(r.Probe)}
	info, err := os.Stat(r.Path)
	switch {
	case err != nil:
		err = fmt.Errorf("%s: %w", r.Path, errors.Unwrap(err))
	case info.IsDir():
		err = s.openFolder(ctx)
	case IsExperiment(r.Path):
		return s, s.takeExperiment(ctx)
	case audio.HasSoundName(r.Path):
		s.refusal = s.try(ctx, s.Settings)
		s.Data = &dataset.Dataset{Takes: []dataset.Take{{Path: r.Path, Audio: source.File(r.Path, nil)}}}
		return s, s.listen(ctx, s.Data.Takes, audio.Mean)
	default:
		if err = s.openSheet(ctx, r.Path); err == nil {
			err = s.narrow(ctx)
		}
	}
	if err == nil && r.Probe != "" {
		_, err = audio.Read(r.Probe, nil)
	}
	if err != nil {
		return nil, err
	}
	// The trial reads every take anyway. Only if it stops need all be heard, to find what to leave out.
	const enough = 5000
	if quick := *s; !r.MeasureAll && len(s.Data.Takes) > enough && s.Data.Takes[0].Audio != nil {
		quick.sampled = true
		if quick.settle(ctx, slice.Sample(s.Data.Takes, enough)) == nil && quick.draft != nil {
			return &quick, nil
		}
	}
	return s, s.settle(ctx, s.Data.Takes)
}

// IsExperiment reports whether a file is named like an experiment.
func IsExperiment(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// takeExperiment guesses nothing. It finds what a run of the experiment would.
func (s *Survey) takeExperiment(ctx context.Context) error {
	e, err := experiment.Load(s.Path, experiment.Overrides{})
	if err != nil {
		return err
	}
	first := e.Points[0]
	first.Dataset.Render = nil // the files are of interest, not what is made of them
	s.Settings = first.Dataset
	if s.Data, err = source.Load(ctx, s.Settings, first.Seed); err != nil {
		return err
	}
	if err := s.listen(ctx, s.Data.Takes, first.Audio.Channel); err != nil {
		return err
	}
	rehearsal, refusal := s.rehearse(ctx, e, 0)
	if refusal == nil {
		s.listCopies(rehearsal)
	}
	s.report(rehearsal, refusal)
	return ctx.Err()
}

// try adopts the settings if they load. Where an error carries its remedy, it applies that and tries again.
func (s *Survey) try(ctx context.Context, settings source.Settings) error {
	data, err := source.Load(ctx, settings, 0)
	if err == nil {
		s.Settings, s.Data = settings, data
		return nil
	}
	var guess string
	if misplaced, ok := errors.AsType[*source.MisplacedRoot](err); ok && settings.Root == "" {
		settings.Root = misplaced.Root
		guess = "the manifest's paths exist in the folder " + misplaced.Root + ", so they are taken to begin there"
	} else if suspect, ok := errors.AsType[*source.SuspectColumns](err); ok && settings.Columns.Labels == nil {
		settings.Columns.Labels = suspect.Names
		guess = "these columns count like a clock, or never change within a session, so they are taken for labels, " +
			"not features: " + wording.Some(suspect.Names)
	} else if alike, ok := errors.AsType[*source.Lookalikes](err); ok && settings.Lookalikes == "" {
		settings.Lookalikes = source.Same
		guess = fmt.Sprintf("earmark is unsure whether %q and %q are one %s, and takes them for one; "+
			"if they are two, set dataset.lookalikes to different", alike.First, alike.Second, alike.Label)
	} else {
		return err
	}
	if err = s.try(ctx, settings); err == nil && !slices.Contains(s.Guesses, guess) {
		s.Guesses = append(s.Guesses, guess)
	}
	return err
}

func (s *Survey) guess(format string, args ...any) {
	s.Guesses = append(s.Guesses, fmt.Sprintf(format, args...))
}

func (s *Survey) problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
}

// list notes one kind of problem, if any of the things has it.
func (s *Survey) list(kind, noun string, things []string) {
	if len(things) > 0 {
		s.problem("%s, in %s: %s", kind, wording.Count(len(things), noun), wording.Some(things))
	}
}
