package survey

import (
	"context"
	"fmt"
	"math"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// openLog opens one key log. Without a column that is named for the users, its first columns are taken for the labels.
func (s *Survey) openLog(ctx context.Context, file string, header *keylog.Header) error {
	settings := source.Settings{Keys: setting.Path(file)}
	_, named := source.Roles(header.Names)["user"]
	if !named && header.Leading != nil && len(source.Roles(header.Leading[:1])) == 0 {
		c, leading := &settings.Columns, slices.Concat(header.Leading, []string{"", ""})
		if c.User = leading[0]; c.User == "column1" {
			c.Session, c.Take = leading[1], leading[2]
		}
		s.guess("no column is named user, so the first is taken for it; check dataset.columns")
	}
	return s.try(ctx, settings)
}

func (s *Survey) holdsOnlyKeys() bool {
	first := s.Data.Takes[0]
	return first.Audio == nil && first.Values == nil
}

// holdsPhrase reports whether most takes have the same keys, and few enough for one vector.
func (s *Survey) holdsPhrase() bool {
	const longestPhrase = 60
	phrase := keylog.Phrase(s.Data.Takes, 0)
	digest := keylog.Digest(phrase)
	return len(phrase) <= longestPhrase &&
		share(s.Data.Takes, func(t dataset.Take) bool { return keylog.Digest(t.Keys) == digest }) > 0.5
}

// cutLongLogs makes takes of a usual test's length, or shorter ones where a user has only one log.
func (s *Survey) cutLongLogs(ctx context.Context) {
	const usual, fewest, cutsOfOneLog = 200, 20, 4
	keys, count := slice.Median(slice.Map(s.Data.Takes, func(t dataset.Take) int { return len(t.Keys) })), usual
	if len(s.Data.Takes) < 2*len(dataset.Distinct(s.Data.Takes, "user")) {
		count = min(usual, keys/cutsOfOneLog)
	}
	settings := s.Settings
	settings.Cut = &source.Cutting{At: source.AtKeys, Count: count, Before: before}
	if count >= fewest && keys >= cutsOfOneLog*count && s.try(ctx, settings) == nil {
		s.guess("the logs are long, so each %d keys are a take; if each log is one take, delete dataset.cut", count)
	}
}

func (s *Survey) forKeys(base system, p split) []system {
	text := base.with("digraph", "")
	text.features = line{"features: {preset: keystrokes}", "each logged key is a frame, whatever the text"}
	if !s.holdsPhrase() || p.trainingTakes < takesForSpread {
		return []system{text}
	}
	phrase := base.with("student-t", "")
	phrase.features = line{"features: {preset: logged-timings}", "most takes have the same keys"}
	return []system{phrase, text}
}

// keyFacts describe a key log, and nothing of what was typed.
func (s *Survey) keyFacts(fact func(name, value string)) {
	counts := slice.Map(s.Data.Takes, func(t dataset.Take) float32 { return float32(len(t.Keys)) })
	if slices.Max(counts) == 0 {
		return
	}
	var holds []float32
	for _, take := range slice.Sample(s.Data.Takes, 1000) {
		for _, key := range slice.Sample(take.Keys, 1000) {
			if !math.IsNaN(key.Up) {
				holds = append(holds, float32(1000*(key.Up-key.Down)))
			}
		}
	}
	fact("keys", span(counts, "%.0f", " in a take"))
	fact("holds", span(holds, "%.0f", " ms"))
	fact("clock", s.clock)
}

// checkClock compares the log of a few whole recordings with their sound.
func (s *Survey) checkClock(ctx context.Context) {
	first := s.Data.Takes[0]
	if first.Keys != nil && first.Audio != nil && first.Values == nil && s.Settings.Cut == nil {
		var err error
		if _, s.clock, err = source.Clocks(ctx, slice.Sample(s.Data.Takes, sampledTakes)); err != nil {
			s.clock = fmt.Sprint("not checked: ", err)
		}
	}
}
