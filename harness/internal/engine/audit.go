package engine

import (
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/protocol"
)

// checkOthers refuses a fold from whose enrolled users a part has to learn, and cannot.
func (v *evaluation) checkOthers(fold protocol.Fold) error {
	for _, part := range v.parts {
		if !part.outside && part.learnsFromEnrolled(fold) {
			return v.point.Blame("protocol", audit.CheckOthers(fold))
		}
	}
	return nil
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
