package engine

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// findings are what a point's scores do not show. They need no training.
func (v *evaluation) findings() study.Point {
	point := study.Point{
		Values: v.point.Values, Simulated: v.corpus.Simulated, Findings: v.audit(),
		Leaks:    v.splits.leaks.Dropped(v.corpus.roster),
		Warnings: slices.Concat(v.planWarnings(), v.takeWarnings()),
	}
	v.noteFailures(&point)
	return point
}

// noteFailures lists the takes and users that a fold could not use.
func (v *evaluation) noteFailures(point *study.Point) {
	inFold := func(user int, fold string) string { return fmt.Sprintf("%s (%s)", v.corpus.roster.Users[user], fold) }
	for _, fold := range v.splits.folds {
		for _, user := range fold.Absent {
			point.Absent = append(point.Absent, inFold(user, fold.Name))
		}
	}
	reasons := make([]string, len(v.corpus.Takes))
	for _, fold := range v.folds {
		for _, test := range fold.Tests {
			reasons[test.Takes[0]] = cmp.Or(reasons[test.Takes[0]], fold.testFailure(test.Takes[0]))
		}
		for _, member := range fold.Background {
			for _, take := range member.All {
				reasons[take] = cmp.Or(reasons[take], fold.trainingFailure(take))
			}
		}
		for _, enrolment := range fold.Enrolments {
			for _, take := range enrolment.Takes {
				reasons[take] = cmp.Or(reasons[take], fold.trainingFailure(take))
			}
			if slices.ContainsFunc(fold.outputs, func(o *output) bool { return !o.canEnrol(enrolment.Takes) }) {
				point.NotEnrolled = append(point.NotEnrolled, inFold(enrolment.User, fold.Name))
			}
		}
	}
	point.NotEnrolled = slice.Distinct(point.NotEnrolled) // left-out users' folds have one name
	for i, take := range v.corpus.Takes {
		if reasons[i] != "" {
			point.NotAcquired = append(point.NotAcquired, take.Place()+" ("+reasons[i]+")")
		}
	}
}

// audit needs the evaluation's takes to have been read.
func (v *evaluation) audit() audit.Findings {
	findings := slices.Concat(v.splits.sittings, v.people())
	for _, part := range v.parts {
		findings = append(findings, part.training.unrecorded(v.splits, enrolledIn)...)
		findings = append(findings, part.tests.unrecorded(v.splits, testedIn)...)
	}
	// Training takes and tests seldom give quite the same mean, and one finding for a length is enough.
	return slices.CompactFunc(slice.Distinct(findings), func(a, b audit.Finding) bool {
		return a.Kind == audit.NotRecorded && a.Asked == b.Asked
	})
}

func (v *evaluation) people() audit.Findings {
	var folds []protocol.Fold
	for _, fold := range v.folds {
		folds = append(folds, fold.asScored()...)
	}
	return audit.People(v.corpus.roster, folds, v.point.System.Parts())
}

// unrecorded audits the length of the takes that have a role in the folds.
func (f *featureSet) unrecorded(s *splits, role func(protocol.Fold) []int) audit.Findings {
	asked := f.front.Audio.Length.Seconds()
	if asked == 0 {
		return nil
	}
	held, heard := 0.0, 0.0
	for _, take := range f.takesIn(s, role) {
		if seconds := f.takes[take].Facts.Seconds; seconds > 0 {
			held, heard = held+float64(seconds), heard+1
		}
	}
	if heard == 0 {
		return nil
	}
	return audit.Length(asked, held/heard)
}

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

// lostCopies warns of each entry of augment that gives no features for takes that have them.
func (part plannedPart) lostCopies() (warnings []string) {
	for i, f := range part.copies {
		var lost []string
		for take, record := range f.takes {
			if record.Failure != "" && part.training.takes[take].Failure == "" {
				lost = append(lost, fmt.Sprintf("%s (%s)", f.inputs[take].Name(), record.Failure))
			}
		}
		if lost != nil {
			warnings = append(warnings, fmt.Sprintf(
				"entry %d of system.augment gives no copy of %d of %d takes, such as %s",
				i+1, len(lost), len(f.takes), lost[0]))
		}
	}
	return warnings
}

// takesIn lists once each take that has a role in some fold.
func (c *corpus) takesIn(s *splits, role func(protocol.Fold) []int) (takes []int) {
	listed := make([]bool, len(c.Takes))
	for _, fold := range s.folds {
		for _, take := range role(fold) {
			if !listed[take] {
				listed[take], takes = true, append(takes, take)
			}
		}
	}
	slices.Sort(takes)
	return takes
}

func enrolledIn(fold protocol.Fold) []int {
	return slices.Concat(slice.Map(fold.Enrolments, func(e protocol.Enrolment) []int { return e.Takes })...)
}

func testedIn(fold protocol.Fold) []int {
	return slice.Map(fold.Tests, func(t score.Test) int { return t.Takes[0] })
}
