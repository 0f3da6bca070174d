package engine

import (
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/internal/confound"
	"earmark/harness/internal/pipeline"
	"earmark/harness/setting"
)

// planWarnings are those that the settings and the list of takes give, before any work.
func (v *evaluation) planWarnings() []string {
	warnings := slices.Concat(v.corpus.Warnings, v.splits.warnings)
	if v.point.Protocol.Traits().MixesSessions {
		warnings = append(warnings,
			"a random split trains and tests on the same sessions, so its figures are optimistic")
	}
	audioIsSet := v.point.Audio != *setting.New[audio.Settings]() || len(v.point.TestAudio.Keys) > 0
	for _, part := range v.parts {
		if part.Scores != "" {
			warnings = append(warnings, "if the other program learnt from several enrolled users at once, "+
				"it has seen its impostors, and its one-to-one figures are optimistic")
		} else if audioIsSet && (part.InputKind() == pipeline.Files || !part.ReadsAudio() && len(v.parts) == 1) {
			warnings = append(warnings, "the audio settings did not apply to features that come from files or a table")
		}
	}
	return warnings
}

// impostorsSeen says why one-to-one figures are optimistic, if they are.
func (v *evaluation) impostorsSeen() string {
	for _, part := range v.parts {
		if part.LearnsFrom(classifier.BackgroundUsers) && v.splits.folds[0].Background == nil {
			return "without protocol.user_folds, the system learnt from the users who are its impostors"
		}
	}
	return ""
}

// takeWarnings are those that the recordings give, once they have been read.
func (v *evaluation) takeWarnings() (warnings []string) {
	warn := func(text string) { warnings = append(warnings, text) }
	for _, part := range v.parts {
		warnings = slices.Concat(warnings, part.training.confounds(), part.lostCopies())
		for _, f := range []*featureSet{part.training, part.tests} {
			if n, example := f.count(func(facts pipeline.Facts) bool { return facts.Short }); n > 0 {
				warn(fmt.Sprintf("%d of %d takes are shorter than audio.length, %v: %s gives %.3g s",
					n, len(f.takes), f.front.Audio.Length, f.inputs[example].Name(), f.takes[example].Facts.Seconds))
			}
			if n, example := f.count(func(facts pipeline.Facts) bool { return facts.MostlySilent }); n > 0 {
				warn(fmt.Sprintf("%d of %d cuts hold mostly the silence before the sound, such as that of %s; "+
					"set audio: {start: onset}", n, len(f.takes), f.inputs[example].Name()))
			}
		}
	}
	return warnings
}

// confounds says what tells the users apart besides their own sound.
func (f *featureSet) confounds() []string {
	var takes []confound.Take
	for i, take := range f.takes {
		if whole := take.Facts.Whole; whole != nil && !whole.Silent() {
			takes = append(takes, confound.Take{
				Recorder: take.Facts.Recorded, User: f.Takes[i].User, Session: f.Takes[i].Session,
				Seconds: take.Facts.Seconds, Level: whole.Level,
			})
		}
	}
	return confound.Find(takes)
}

// count returns how many takes have a fault, and the shortest of them.
func (f *featureSet) count(faulty func(pipeline.Facts) bool) (n, shortest int) {
	for i, take := range f.takes {
		if !faulty(take.Facts) {
			continue
		}
		if n == 0 || take.Facts.Seconds < f.takes[shortest].Facts.Seconds {
			shortest = i
		}
		n++
	}
	return n, shortest
}
