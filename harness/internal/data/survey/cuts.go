package survey

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

const (
	sampledTakes = 24                    // stand for all, where looking at one is costly
	before       = 20 * time.Millisecond // the default of dataset.cut.before
)

// narrow leaves out what looks like attacks, and cuts the recordings where that seems meant.
func (s *Survey) narrow(ctx context.Context) error {
	s.proposeCuts(ctx)
	for _, label := range s.Data.FurtherLabels() {
		values := dataset.Distinct(s.Data.Takes, label)
		attacks := slice.Filter(values, func(value string) bool {
			return speaksOf(attack)(value) && ordinariness([]string{value}) >= 0.5
		})
		if genuine := without(values, attacks); attacks != nil && genuine != nil {
			s.guess("takes whose %s is %s look like attacks, and are left out; to measure them, replace "+
				"dataset.select by protocol.attacks", label, wording.Some(attacks))
			settings := s.Settings
			settings.Select = setting.Map[[]string]{{Name: label, Value: genuine}}
			return s.try(ctx, settings)
		}
	}
	return nil
}

// proposeCuts cuts recordings that have label files, or that are long.
func (s *Survey) proposeCuts(ctx context.Context) {
	if s.holdsOnlyKeys() {
		s.cutLongLogs(ctx)
		return
	}
	if s.Data.Takes[0].Audio == nil || s.Settings.Table != "" || s.Data.Takes[0].End != 0 {
		return
	}
	settings := s.Settings
	// The cuts of one recording must stay on one side of a split.
	if !s.mostUsersHaveSeveral("session") && s.mostUsersHaveSeveral("take") && s.days() == nil &&
		!strings.Contains(settings.Pattern, "session") {
		settings.Pattern = strings.NewReplacer("{take}", "{session}", "<take>", "<session>").Replace(settings.Pattern)
	}
	cutAs := func(cut *source.Cutting, reason string) bool {
		if settings.Cut = cut; cut == nil {
			return false
		}
		logged := settings // which sets the logger's clock by the sound, and keeps the text out of the results
		logged.Keys = setting.Path(filepath.Join(string(settings.Path), cut.Marks))
		logged.Cut = &source.Cutting{At: source.AtMarks, Before: before}
		if path.Ext(cut.Marks) == ".keys" && settings.Path != "" && s.try(ctx, logged) == nil {
			settings = logged
		} else if err := s.try(ctx, settings); err != nil {
			s.problem("%s, but cannot be cut at %s: %v", reason, cut.At, err)
			return false
		}
		s.guess("%s, so they are cut into takes; if each is one take, delete dataset.cut", reason)
		return true
	}
	if !cutAs(s.cutAtMarks(), "the recordings have label files") {
		cutAs(s.cutIfLong(), "the recordings are long")
	} else if pauses := s.pauses(); pauses != nil {
		settings.Cut.Skip = pauses
		if s.try(ctx, settings) == nil {
			s.guess("the marks %q are taken for pauses; if they are takes, delete dataset.cut.skip", pauses)
		}
	}
}

// beside names the file that differs from a recording only in its extension.
func beside(recording, extension string) string {
	return strings.TrimSuffix(recording, path.Ext(recording)) + extension
}

// cutAtMarks looks beside the recordings for label files, and says why it cannot read those that it finds.
func (s *Survey) cutAtMarks() *source.Cutting {
	dir := string(s.Settings.Path)
	if s.Settings.Manifest != "" {
		dir = filepath.Join(filepath.Dir(string(s.Settings.Manifest)), s.Settings.Root)
	}
	for _, extension := range []string{".TextGrid", ".textgrid", ".keys", ".labels", ".lab", ".txt"} {
		var unread error
		marked := share(slice.Sample(s.Data.Takes, sampledTakes), func(take dataset.Take) bool {
			marks, err := source.ReadMarks(filepath.Join(dir, beside(take.Path, extension)), "")
			if !errors.Is(err, fs.ErrNotExist) {
				unread = cmp.Or(unread, err)
			}
			return len(marks) > 1 && err == nil
		})
		if marked > 0.5 {
			return &source.Cutting{At: source.AtMarks, Marks: "{path}" + extension, Before: before}
		}
		if unread != nil {
			s.problem("the %s files beside the recordings are not read as label files: %v", extension, unread)
		}
	}
	return nil
}

var pauseMark = regexp.MustCompile(`(?i)^[<\[({]?(sil|silent|silence|sp|pau|pause|p:|h#)[>\])}]?$`)

// pauses lists the texts of marks that are named like a pause, or are frequent and far quieter than the others.
func (s *Survey) pauses() (texts []string) {
	const sampled, frequent, quieter = 200, 0.2, 5.0 // a factor in amplitude, so 14 dB
	sample, levels := slice.Sample(s.Data.Takes, sampled), map[string][]float64{}
	for _, take := range sample {
		if signal, err := source.Excerpt(take.Audio, 0, time.Second); err == nil && len(signal.Samples) > 0 {
			text := take.Labels[source.MarkLabel]
			levels[text] = append(levels[text], audio.Level(signal.Samples))
		}
	}
	all := dataset.Distinct(s.Data.Takes, source.MarkLabel)
	for _, text := range all {
		var others []float64
		for other, own := range levels {
			if other != text {
				others = append(others, own...)
			}
		}
		isFrequent := float64(len(levels[text])) >= frequent*float64(len(sample)) && others != nil
		if pauseMark.MatchString(text) || isFrequent && quieter*slice.Median(levels[text]) < slice.Median(others) {
			texts = append(texts, text)
		}
	}
	if len(texts) == len(all) {
		return nil
	}
	return texts
}

// cutIfLong leaves the recordings of a probe whole, as they hold one sound however long it is.
func (s *Survey) cutIfLong() *source.Cutting {
	const window = 3 * time.Second
	long := 30 * time.Second
	switch each := len(s.Data.Takes) / len(dataset.Distinct(s.Data.Takes, "user")); {
	case each < 2:
		long = 2 * window // without cuts, there would be nothing to test
	case each < 5:
		long = 4 * window
	}
	sample := slice.Sample(s.Data.Takes, sampledTakes/2)
	isLong := func(take dataset.Take) bool {
		stored, ok := take.Audio.(source.Stored)
		if !ok {
			return false
		}
		header, err := stored.Header()
		return err == nil && float64(header.Length) >= long.Seconds()*float64(header.Rate)
	}
	switch {
	case s.Settings.Probe != "", share(sample, isLong) <= 0.5:
		return nil
	case share(sample, func(take dataset.Take) bool { return pressesIn(take) > 0 }) > 0.5:
		return &source.Cutting{At: source.AtPresses, Before: before}
	}
	return &source.Cutting{At: source.AtWindows, Length: window}
}
