package survey

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
)

// sampledTakes is how many takes stand for all, where looking at one is costly.
const sampledTakes = 24

// proposeCuts cuts recordings that have label files, or that are long.
func (s *Survey) proposeCuts(ctx context.Context) {
	if s.Data.Takes[0].Audio == nil || s.Settings.Table != "" || s.Data.Takes[0].End != 0 {
		return
	}
	settings, reason := s.Settings, "the recordings have label files"
	settings.Cut = s.cutAtMarks()
	if settings.Cut == nil {
		settings.Cut, reason = s.cutIfLong(), "the recordings are long"
	}
	if settings.Cut == nil {
		return
	}
	// The cuts of one recording must stay on one side of a split.
	if !s.varies("session") && mostUsersHaveSeveral(s.labels("user"), s.labels("take")) && s.days() == nil {
		settings.Pattern = strings.NewReplacer("{take}", "{session}", "(?P<take>",
			"(?P<session>").Replace(settings.Pattern)
	}
	if err := s.try(ctx, settings); err != nil {
		s.problem("%s, but cannot be cut as %s: %v", reason, spellCut(settings.Cut), err)
		return
	}
	s.guess("%s, so they are cut into takes; if each is one take, delete dataset.cut", reason)
}

// cutAtMarks looks beside the recordings for label files.
func (s *Survey) cutAtMarks() *source.Cutting {
	dir := string(s.Settings.Path)
	if s.Settings.Manifest != "" {
		dir = filepath.Dir(string(s.Settings.Manifest))
	}
	for _, extension := range []string{".TextGrid", ".textgrid", ".keys", ".labels", ".lab", ".txt"} {
		marked := share(slice.Sample(s.Data.Takes, sampledTakes), func(take dataset.Take) bool {
			name := strings.TrimSuffix(take.Path, path.Ext(take.Path)) + extension
			marks, err := source.ReadMarks(filepath.Join(dir, name), "")
			return err == nil && len(marks) > 1
		})
		if marked > 0.5 {
			return &source.Cutting{At: source.AtMarks, Marks: "{path}" + extension, Before: 20 * time.Millisecond}
		}
	}
	return nil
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
		return &source.Cutting{At: source.AtPresses, Before: 20 * time.Millisecond}
	}
	return &source.Cutting{At: source.AtWindows, Length: window}
}

func spellCut(c *source.Cutting) string {
	switch c.At {
	case source.AtMarks:
		return fmt.Sprintf("{at: marks, marks: %s}", quote(c.Marks))
	case source.AtWindows:
		return fmt.Sprintf("{at: windows, length: %v}", c.Length)
	}
	return "{at: " + c.At + "}"
}

// cutFacts shows how the recordings were cut.
func (s *Survey) cutFacts() []fact {
	if s.Settings.Cut == nil {
		return nil
	}
	recordings := slice.GroupBy(s.Data.Takes, func(t dataset.Take) string { return t.Labels[source.RecordingLabel] })
	counts := slice.Map(recordings, func(cuts []dataset.Take) float32 { return float32(len(cuts)) })
	stretches := slice.Map(recordings[0], func(t dataset.Take) string {
		return fmt.Sprintf("%.2f to %.2f s", t.Start.Seconds(), t.End.Seconds())
	})
	return []fact{
		{"cut", spellCut(s.Settings.Cut)},
		{"cuts",
			fmt.Sprintf("from %s; for each %s", wording.Count(len(recordings), "recording"), span(counts, "%.0f", ""))},
		{"first cuts", recordings[0][0].Path + ": " + wording.Some(stretches)},
	}
}
