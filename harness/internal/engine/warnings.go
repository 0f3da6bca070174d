package engine

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/setting"
)

// planWarnings are those that the settings and the list of takes give, before any work.
func (v *evaluation) planWarnings() []string {
	warnings := slices.Concat(v.corpus.Warnings, v.splits.warnings)
	for _, finding := range v.splits.sittings {
		warnings = append(warnings, finding.Reason()+", so the results are optimistic; "+finding.Advice())
	}
	if wanted := v.point.TestKeys; wanted > 0 {
		tests := v.corpus.takesIn(v.splits, testedIn)
		short := slice.Filter(tests, func(i int) bool { return len(v.corpus.Takes[i].Keys) < wanted })
		if short != nil {
			warnings = append(warnings, fmt.Sprintf("%d of %d tests have fewer keys than test_keys, %d, such as %s",
				len(short), len(tests), wanted, v.corpus.Takes[short[0]].Place()))
		}
	}
	audioIsSet := v.point.Audio != *setting.New[audio.Settings]() || len(v.point.TestAudio.Keys) > 0
	for _, part := range v.parts {
		unreached := part.InputKind() == pipeline.Files || !part.ReadsAudio() && len(v.parts) == 1
		if audioIsSet && unreached && part.Scores == "" {
			warnings = append(warnings, "the audio settings did not apply to features that come from files or a table")
		}
	}
	return warnings
}

// takeWarnings are those that the recordings give, once they have been read.
func (v *evaluation) takeWarnings() (warnings []string) {
	all := make([]int, len(v.corpus.Takes))
	for i := range all {
		all[i] = i
	}
	for _, part := range v.parts {
		warnings = slices.Concat(warnings, confound.Find(part.training.allForChecks()), part.lostCopies())
		warnings = append(warnings, part.training.cutWarnings(all, "takes", "audio")...)
		tests, noun, section := all, "takes", "audio"
		if slices.Contains(v.point.TestAudio.Keys, "length") {
			tests, noun, section = v.corpus.takesIn(v.splits, testedIn), "tests", "test_audio"
		}
		warnings = append(warnings, part.tests.cutWarnings(tests, noun, section)...)
	}
	return warnings
}

// cutWarnings are about some takes, which a section of the settings has cut.
func (f *featureSet) cutWarnings(takes []int, noun, section string) (warnings []string) {
	if n, example := f.count(takes, func(facts pipeline.Facts) bool { return facts.Short }); n > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d %s are shorter than %s.length, %v: %s gives %.3g s", n,
			len(takes), noun, section, f.front.Audio.Length, f.inputs[example].Name(), f.takes[example].Facts.Seconds))
	}
	if n, example := f.count(takes, func(facts pipeline.Facts) bool { return facts.MostlySilent }); n > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d cuts hold mostly the silence before the sound, such as "+
			"that of %s; set audio: {start: onset}", n, len(takes), f.inputs[example].Name()))
	}
	return warnings
}

// count returns how many of the takes have a fault, and the shortest of them.
func (f *featureSet) count(takes []int, faulty func(pipeline.Facts) bool) (n, shortest int) {
	takes = slice.Filter(takes, func(i int) bool { return faulty(f.takes[i].Facts) })
	if len(takes) == 0 {
		return 0, 0
	}
	shorter := func(a, b int) int { return cmp.Compare(f.takes[a].Facts.Seconds, f.takes[b].Facts.Seconds) }
	return len(takes), slices.MinFunc(takes, shorter)
}
