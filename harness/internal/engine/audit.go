package engine

import (
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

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

// checkOthers refuses a fold from whose enrolled users a part has to learn, and cannot.
func (v *evaluation) checkOthers(fold protocol.Fold) error {
	for _, part := range v.parts {
		if !part.outside && part.learnsFromEnrolled(fold) {
			return v.point.Blame("protocol", audit.CheckOthers(fold))
		}
	}
	return nil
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

// checkEnrolments refuses folds that enrol too few users or takes for a part to learn from.
func (v *evaluation) checkEnrolments() error {
	for _, part := range v.parts {
		if part.outside {
			continue
		}
		for _, fold := range v.folds {
			if err := v.checkEnrolment(part, fold); err != nil {
				return v.point.Blame("system", fmt.Errorf("in the fold %q, %w", fold.Name, err))
			}
		}
		for _, fold := range v.innerFolds() {
			if err := v.checkEnrolment(part, fold); err != nil {
				return v.point.Blame("system.fuse", fmt.Errorf("holds some takes out to learn its weights, "+
					"unless each system has a weight; then %w", err))
			}
		}
	}
	return nil
}

func (v *evaluation) checkEnrolment(part plannedPart, fold plannedFold) error {
	name := part.Classifier.Type.Name
	if fold.Background == nil {
		if part.Normalise != nil && len(fold.Enrolments) < 3 {
			return fmt.Errorf("normalise needs three enrolled users and has %d; use more users", len(fold.Enrolments))
		}
		if part.LearnsFrom(classifier.BackgroundUsers) && len(fold.Enrolments) == 1 {
			return fmt.Errorf("%s has nobody to tell the one enrolled user from; use more users, or choose %s",
				name, classifier.Simplest)
		}
	}
	needs := part.Classifier.Fitter().Needs()
	oneFrame := needs.Vectors || part.InputKind() == pipeline.Table
	hasSeveral := func(e protocol.Enrolment) bool { return len(e.Takes) > 1 }
	if needs.Spread && oneFrame && len(part.copies) == 0 && !slices.ContainsFunc(fold.Enrolments, hasSeveral) {
		return fmt.Errorf("%s has one training take of each user, which has no spread to scale by; "+
			"train on more takes, or choose %s", name, classifier.Simplest)
	}
	return nil
}
