package run

import (
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/frontend"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/study"
	"earmark/harness/internal/wording"
)

// warnings says each thing once, with the points at which it holds unless that is all of them.
func (p *Plan) warnings(run *study.Result) []string {
	type warning struct {
		text  string
		point int
	}
	var found []warning
	var checked, agreed int
	for i, v := range p.evaluations {
		checked, agreed = checked+run.Points[i].Checked, agreed+run.Points[i].Agreed
		for _, text := range slices.Concat(v.planWarnings(), v.cutWarnings(), resultWarnings(run.Points[i])) {
			found = append(found, warning{text, i})
		}
	}
	var warnings []string
	for _, same := range slice.GroupBy(found, func(w warning) string { return w.text }) {
		var points []experiment.Point
		for _, w := range slices.Compact(same) {
			points = append(points, p.experiment.Points[w.point])
		}
		warnings = append(warnings, same[0].text+where(p.experiment, points))
	}
	if 1000*(checked-agreed) > checked {
		warnings = append(warnings, fmt.Sprintf("the pruned search missed the exact winner in %d of the %d tests that were checked; confirm with search: exact", checked-agreed, checked))
	}
	for i, earlier := range p.experiment.Repeats {
		if i < len(run.Data) && earlier.Digest != run.Data[i].Digest {
			warnings = append(warnings, fmt.Sprintf("%s is not the data that the repeated run had: its digest differs", run.Data[i].Name))
		}
	}
	return warnings
}

// where names some points by the one value that sets them apart, or else one by one.
func where(e *experiment.Experiment, points []experiment.Point) string {
	if len(points) == len(e.Points) {
		return ""
	}
	for k, key := range e.Keys {
		value := points[0].Values[k]
		other := func(p experiment.Point) bool { return p.Values[k] != value }
		if !slices.ContainsFunc(points, other) && len(slices.DeleteFunc(slices.Clone(e.Points), other)) == len(points) {
			return " (at " + key + "=" + value + ")"
		}
	}
	labels := make([]string, len(points))
	for i, point := range points {
		labels[i] = study.Label(e.Keys, point.Values)
	}
	return " (at " + wording.Some(labels) + ")"
}

// planWarnings are those that the settings and the list of takes give, before any work.
func (v *evaluation) planWarnings() []string {
	warnings := slices.Concat(v.corpus.Warnings, v.splits.warnings)
	if v.point.Protocol.Optimistic() {
		warnings = append(warnings, "a random split trains and tests on the same sessions, so its figures are optimistic")
	}
	audioIsSet := v.point.Audio != audio.Settings{} || len(v.point.TestAudio.Keys) > 0
	for _, each := range v.parts {
		if audioIsSet && (each.training.files != nil || !each.ReadsAudio() && len(v.parts) == 1) {
			warnings = append(warnings, "the audio settings did not apply to features that come from files or a table")
		}
	}
	return warnings
}

func (v *evaluation) cutWarnings() (warnings []string) {
	for _, each := range v.parts {
		if a, b, found := each.training.recordedApart(); found {
			warnings = append(warnings, fmt.Sprintf("%s and %s never share a sample rate and number of channels, so the recorder may be what tells users apart; \"earmark inspect\" says more", a, b))
		}
		for _, cut := range []*view{each.training, each.tests} {
			if n, example := cut.count(func(f frontend.Facts) bool { return f.Short }); n > 0 {
				warnings = append(warnings, fmt.Sprintf("%d of %d takes are shorter than audio.length, %v: %s gives %.3g s",
					n, len(cut.facts), cut.settings.Audio.Length, cut.name(example), cut.facts[example].Seconds))
			}
			if n, example := cut.count(func(f frontend.Facts) bool { return f.Silent }); n > 0 {
				warnings = append(warnings, fmt.Sprintf("%d of %d cuts hold mostly the silence before the sound, such as that of %s; set audio: {start: onset}",
					n, len(cut.facts), cut.name(example)))
			}
		}
	}
	return warnings
}

// recordedApart finds two users who have no recording format in common.
func (v *view) recordedApart() (a, b string, found bool) {
	formats := make([][]frontend.Format, len(v.roster.Users))
	for take, facts := range v.facts {
		if own := &formats[v.roster.UserOf[take]]; !slices.Contains(*own, facts.Recorded) {
			*own = append(*own, facts.Recorded)
		}
	}
	for user, own := range formats {
		for other := range user {
			if !slices.ContainsFunc(own, func(f frontend.Format) bool { return slices.Contains(formats[other], f) }) {
				return v.roster.Users[other], v.roster.Users[user], true
			}
		}
	}
	return "", "", false
}

// count returns how many takes have a fault, and the shortest of them.
func (v *view) count(faulty func(frontend.Facts) bool) (n, example int) {
	for i, facts := range v.facts {
		if faulty(facts) {
			if n++; n == 1 || facts.Seconds < v.facts[example].Seconds {
				example = i
			}
		}
	}
	return n, example
}

func resultWarnings(point study.Point) []string {
	warnings := slices.Clone(point.Summary.Warnings)
	for _, list := range []struct {
		items []string
		what  string
	}{
		{point.NotAcquired, "takes that are all zeros or leave no frame are failures to acquire, and count as errors: "},
		{point.NotEnrolled, "users without a usable training take are failures to enrol, and count as errors: "},
		{point.Absent, "users who lack a fold's training or test takes have no genuine trials in it: "},
	} {
		if len(list.items) > 0 {
			warnings = append(warnings, list.what+wording.Some(list.items))
		}
	}
	if chance := point.Summary.Chance; point.Control != nil && point.Control.Low > chance && point.Control.Value > (1+chance)/2 {
		warnings = append(warnings, "level and duration alone identify most users, so the room or the equipment may be what is recognised; audio: {end: onset} evaluates the silence alone")
	}
	return warnings
}
