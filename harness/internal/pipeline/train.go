package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

// Training is all that a fold lets a part learn from. Takes without frames are passed over.
type Training struct {
	Enrolled   []classifier.User // one column of scores each
	Untested   []classifier.User // the same users, without the takes that are also tried as impostors
	Background []classifier.User // nil without user_folds; Untested then takes its place
	Cohort     []classifier.User // the background users, with only the takes that they would enrol
}

// Train builds a recogniser for each of some different parts that have one [Part.TrainingKey].
func Train(ctx context.Context, parts []Part, t Training) ([]*Recogniser, error) {
	first := parts[0]
	if t.Background == nil {
		t.Background = t.Untested
	}
	t.Enrolled, t.Cohort = first.withoutFailures(t.Enrolled), first.withoutFailures(t.Cohort)
	shared := Recogniser{Enrolled: slice.Map(t.Enrolled, isUsable), winnerOnly: first.WinnerOnly()}
	hasSeveralFrames := func(user classifier.User) bool {
		return slices.ContainsFunc(user.Takes, func(take feature.Matrix) bool { return take.Frames > 1 })
	}
	everyone := slices.Concat(t.Enrolled, t.Background)
	if first.Classifier.Fitter().Needs().Vectors && slices.ContainsFunc(everyone, hasSeveralFrames) {
		return nil, NeedsVectors(first)
	}
	if !slices.Contains(shared.Enrolled, true) {
		return slices.Repeat([]*Recogniser{&shared}, len(parts)), nil
	}
	if first.LearnsFrom(classifier.BackgroundUsers) && !slices.ContainsFunc(t.Background, isUsable) {
		return nil, errors.New("the other users have no usable takes to learn from")
	}
	if first.Joins() {
		shared.Scales = scalesOf(shared.prepare(t.Background))
	}
	if first.Project != nil {
		var err error
		if shared.Projection, err = first.Project.Learn(shared.prepare(t.Background)); err != nil {
			return nil, err
		}
	}

	enrolled := shared.prepare(t.Enrolled)
	var cohort []classifier.User
	if first.Normalise != nil {
		cohort = shared.prepare(t.Cohort)
		if len(cohort) < 2 && (t.Cohort != nil || len(enrolled) < 3) {
			return nil, errors.New("normalise needs at least two other users with training takes")
		}
	}
	others, err := shared.others(first, t)
	if err != nil {
		return nil, err
	}
	fitters := slice.Map(parts, func(p Part) classifier.Fitter { return p.Classifier.Fitter() })
	scorers, err := classifier.FitAll(ctx, fitters, slices.Concat(enrolled, cohort), others)
	if err != nil {
		return nil, err
	}

	recognisers := make([]*Recogniser, len(parts))
	for i, scorer := range scorers {
		r := shared
		r.Scorer = scorer
		if first.Normalise != nil {
			r.Cohort, err = first.Normalise.learn(ctx, &r, enrolled, len(cohort), t.Background)
			if err != nil {
				return nil, err
			}
		}
		recognisers[i] = &r
	}
	return recognisers, nil
}

// CanEnrol reports whether a user has enough usable training takes. It is given the frames
// of each take, which are 0 for one that failed.
func (p Part) CanEnrol(frames []int) bool {
	total := 0
	for _, n := range frames {
		total += n
	}
	if total == 1 {
		return !p.Classifier.Fitter().Needs().Spread
	}
	return total > 0
}

// withoutFailures leaves no takes to the users who cannot enrol.
func (p Part) withoutFailures(users []classifier.User) []classifier.User {
	users = slices.Clone(users)
	for i, user := range users {
		if !p.CanEnrol(slice.Map(user.Takes, func(take feature.Matrix) int { return take.Frames })) {
			users[i].Takes = nil
		}
	}
	return users
}

// NeedsVectors is the error of a part whose classifier is given frames, and cannot use them.
func NeedsVectors(part Part) error {
	return fmt.Errorf("%s needs one vector for each take, and these features have many frames; "+
		"add pool: mean or mean-sd to them, as with --set system.features.pool=mean-sd",
		part.Classifier.Type.Name)
}

// others returns the users whom the part's classifier asks to learn from.
func (r *Recogniser) others(part Part, t Training) ([]classifier.User, error) {
	switch part.Classifier.Fitter().Needs().Others {
	case classifier.BackgroundUsers:
		return r.prepare(t.Background), nil
	case classifier.EnrolledUsers:
		if !slices.ContainsFunc(t.Untested, isUsable) {
			return nil, errors.New("every training take is also an impostor's test, which leaves none to learn from")
		}
		return r.prepare(t.Untested), nil
	}
	return nil, nil
}

func hasFrames(take feature.Matrix) bool { return take.Frames > 0 }

func isUsable(user classifier.User) bool { return slices.ContainsFunc(user.Takes, hasFrames) }

// prepare projects the usable takes of the users who have any.
func (r *Recogniser) prepare(users []classifier.User) []classifier.User {
	var prepared []classifier.User
	for _, user := range slice.Filter(users, isUsable) {
		takes := slice.Map(slice.Filter(user.Takes, hasFrames), r.project)
		prepared = append(prepared, classifier.User{Name: user.Name, Takes: takes})
	}
	return prepared
}
