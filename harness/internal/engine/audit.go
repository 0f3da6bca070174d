package engine

import (
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/protocol"
)

// audit needs the evaluation's takes to have been read.
func (v *evaluation) audit() audit.Findings {
	findings := slices.Concat(v.sittings(), v.people())
	for _, part := range v.parts {
		findings = append(findings, part.training.unrecorded(v.trainingTakes)...)
		findings = append(findings, part.tests.unrecorded(v.testedTakes)...)
	}
	// Training takes and tests seldom give quite the same mean, and one finding for a length is enough.
	return slices.CompactFunc(slice.Distinct(findings), func(a, b audit.Finding) bool {
		return a.Kind == audit.NotRecorded && a.Asked == b.Asked
	})
}

// sittings is the same for all the points that share their folds.
func (v *evaluation) sittings() audit.Findings {
	if s := v.splits; !s.audited {
		s.sittings, s.audited = audit.Sittings(v.corpus.roster, s.folds, v.point.Dataset.Sessions), true
	}
	return v.splits.sittings
}

func (v *evaluation) people() audit.Findings {
	var folds []protocol.Fold
	for _, fold := range v.folds {
		folds = append(folds, fold.asScored()...)
	}
	return audit.People(v.corpus.roster, folds, v.point.System.Parts())
}

// checkOthers refuses a fold from whose enrolled users a part has to learn, and cannot.
func (v *evaluation) checkOthers(fold protocol.Fold) error {
	for _, part := range v.parts {
		if !part.outside && part.learnsFromEnrolled(fold) {
			return v.point.Blame("protocol", audit.CheckOthers(fold))
		}
	}
	return nil
}

// unrecorded audits the length of some takes, which are listed only if a length is set.
func (f *featureSet) unrecorded(list func() []int) audit.Findings {
	asked := f.front.Audio.Length.Seconds()
	if asked == 0 {
		return nil
	}
	held, heard := 0.0, 0.0
	for _, take := range list() {
		if seconds := f.takes[take].Facts.Seconds; seconds > 0 {
			held, heard = held+float64(seconds), heard+1
		}
	}
	if heard == 0 {
		return nil
	}
	return audit.Length(asked, held/heard)
}

func (v *evaluation) trainingTakes() []int {
	used := make([]bool, len(v.corpus.Takes))
	for _, fold := range v.splits.folds {
		for _, enrolment := range fold.Enrolments {
			for _, take := range enrolment.Takes {
				used[take] = true
			}
		}
	}
	return placesOf(used)
}

func (v *evaluation) testedTakes() []int {
	used := make([]bool, len(v.corpus.Takes))
	for _, fold := range v.splits.folds {
		for _, test := range fold.Tests {
			used[test.Takes[0]] = true
		}
	}
	return placesOf(used)
}

func placesOf(used []bool) (places []int) {
	for i, isUsed := range used {
		if isUsed {
			places = append(places, i)
		}
	}
	return places
}
