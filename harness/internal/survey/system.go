package survey

import (
	"fmt"
	"maps"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/slice"
)

// The systems here were chosen by measurement: docs/init.md has the figures.

func (s *Survey) holdsResponses() bool {
	return s.Settings.Probe == "" &&
		s.mostly(func(one sound) bool { return one.impulsive && one.facts.Seconds == s.sounds[0].facts.Seconds })
}

func (d *draft) audio() {
	const lateOnset = 0.05 // seconds: enough silence to spoil a short cut
	rates := slice.Map(d.sounds, func(s sound) int { return s.Rate })
	mixed := len(rates) > 0 && slices.Min(rates) != slices.Max(rates)
	late := share(d.sounds, func(s sound) bool { return s.onset > lateOnset }) > 0.1 && !d.holdsResponses()
	if mixed || late {
		d.line("audio:", "")
	}
	if mixed {
		d.line(fmt.Sprint("  rate: ", slices.Min(rates)), "the lowest of the recorded rates")
	}
	if late {
		d.line("  start: onset", "skip the silence before the sound")
	}
}

// system returns the number of user folds that it wants, or 0.
func (d *draft) system() (userFolds int) {
	const enoughForSpread = 10 // takes of one user
	d.line("system:", "")
	switch users := len(dataset.Distinct(d.Data.Takes, "user")); {
	case d.sounds == nil && len(d.Data.Takes) < enoughForSpread*users:
		d.line("  classifier: {type: knn, standardise: true}", "each row is a feature vector")
	case d.sounds == nil:
		d.line("  classifier: {type: template, centre: mean, scale: mad, distance: manhattan}",
			"each row is a feature vector")
	case d.holdsResponses() || d.mostly(func(s sound) bool { return s.steady }):
		d.line("  features: {preset: skullconduct}", "the sound is steady, so one spectrum describes a take")
		d.line("  classifier: {type: knn}", "")
	default:
		d.line("  features: {preset: htk}", "the sound changes, so a take is many frames of MFCCs")
		d.line("  classifier: {type: hmm, states: 1, mixtures: 16}", "")
	}
	return 0
}

func (d *draft) protocol(userFolds int) {
	const fewSessions = 5
	d.line("protocol:", "")
	d.line("  type: session-split", "no session is both trained on and tested")
	switch sessions := dataset.Distinct(d.Data.Takes, "session"); {
	case trainingOf(sessions) != nil:
		d.line("  train: "+quoteAll(trainingOf(sessions)), "the other sessions are tested")
	case len(sessions) <= fewSessions:
		d.line("  train_sessions: 1", "each session in turn")
	default:
		counts := slice.Map(slices.Collect(maps.Values(d.sessionsByUser())), func(own []string) int { return len(own) })
		slices.Sort(counts)
		d.line("  train: "+quoteAll(sessions[:max(1, counts[len(counts)/2]/2)]), "the other sessions are tested")
	}
	if userFolds > 0 {
		d.line(fmt.Sprint("  user_folds: ", userFolds),
			"groups of users; each is tested alone, and learns from the others")
	}
}
