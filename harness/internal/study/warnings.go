package study

import (
	"fmt"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/pipeline"
	"earmark/harness/metric"
)

// gatherWarnings says each thing once, with the points at which it holds unless that is all of them.
func gatherWarnings(e *experiment.Experiment, result *Result) (warnings []string) {
	var texts []string
	holdsAt := map[string][]string{}
	for i, point := range result.Points {
		own := point.AllWarnings()
		if eer, _ := point.Summary.Find(metric.EER); e.Points[i].System.Scores != "" && eer.Value > 0.5 {
			own = append(own, "system.scores looks reversed, since impostors do better than genuine users; "+
				"larger must mean more alike, so negate distances")
		}
		for _, text := range own {
			texts, holdsAt[text] = append(texts, text), append(holdsAt[text], Label(result.Keys, point.Values))
		}
	}
	for _, text := range slice.Distinct(texts) {
		if points := holdsAt[text]; len(points) < len(result.Points) {
			text += " (at " + wording.Some(points) + ")"
		}
		warnings = append(warnings, text)
	}
	if checked, agreed, _ := result.ShortcutAudit(); 1000*(checked-agreed) > checked {
		warnings = append(warnings, fmt.Sprintf("the search missed the exact winner in %d of the %d tests "+
			"that were checked; confirm with search: exact", checked-agreed, checked))
	}
	if e.RepeatsFormat == 1 && slices.ContainsFunc(e.Points[0].System.Parts(), pipeline.Part.ReadsAudio) {
		warnings = append(warnings, "the repeated run is from the first release, which checked no takes; for the same "+
			"numbers, set audio.offset, audio.bumps and audio.bad_takes to keep")
	}
	for _, name := range result.ChangedData {
		warnings = append(warnings, name+" is not the data that the repeated run had: its digest differs")
	}
	return warnings
}

// AllWarnings adds, to the point's own, those that its summary, failures and control give.
func (p Point) AllWarnings() []string {
	warnings := slices.Concat(p.Warnings, p.Summary.Warnings)
	if p.allFailed() {
		warnings = slices.Concat(p.Warnings, []string{"no test could be scored, so there is no result"})
	}
	list := func(items []string, what string) {
		if len(items) > 0 {
			warnings = append(warnings, what+": "+wording.Some(items))
		}
	}
	list(p.NotAcquired, "failures to acquire are left out of training, and count as errors in tests")
	list(p.Leaks, "tests that repeat a training take were dropped")
	list(p.NotEnrolled, "users with too few usable training takes are failures to enrol, and count as errors")
	list(p.Absent, "users who lack a fold's training or test takes have no genuine trials in it")
	if chance := p.Summary.Chance; p.Control != nil && p.Control.Low > chance && p.Control.Value > (1+chance)/2 {
		warnings = append(warnings, "sound level and duration alone identify most users, so the system may be "+
			"recognising the room or the microphone; audio: {end: onset} evaluates the silence alone")
	}
	if p.RoomsDiffer() {
		warnings = append(warnings, fmt.Sprintf("the pauses alone identify the user in %.0f %% of the tests "+
			"(quiet_control), where guessing gives %.0f %%, so the system may be recognising "+
			"the room or the microphone",
			100*p.QuietControl.Value, 100*p.Summary.Chance))
	}
	return slice.Distinct(warnings)
}

// RoomsDiffer reports whether the pauses alone do much better than chance: at least a quarter of the
// way to no errors, or half of it where there are too few users for the interval to tell.
func (p Point) RoomsDiffer() bool {
	quiet, chance := p.QuietControl, p.Summary.Chance
	if quiet == nil {
		return false
	}
	gain := (quiet.Value - chance) / (1 - chance)
	return gain >= 0.5 || gain >= 0.25 && quiet.Low > chance
}
