package system

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/parallel"
)

// User is one user's takes. Takes without frames are passed over.
type User struct {
	Name  string
	Takes []feature.Matrix
}

// Training is all that a fold lets a system learn from.
type Training struct {
	Enrolments []User // one model each
	Enrolled   []User // what the models may learn from together
	Background []User
	Cohort     []User // the background users, with the takes that they would enrol
	Trained    func() // called for each enrolment that is done
}

// Train builds a recogniser for each of the parts, which have one [Part.Stem].
func Train(ctx context.Context, parts []Part, t Training) ([]*Recogniser, error) {
	l := learnt{}
	for _, part := range parts {
		l.classifiers = append(l.classifiers, part.Classifier.Type.Value)
	}
	if err := l.learn(ctx, parts[0], t); err != nil {
		return nil, err
	}
	models, err := l.models(ctx, t.Enrolments, t.Trained)
	if err != nil {
		return nil, err
	}
	recognisers := make([]*Recogniser, len(parts))
	for i := range parts {
		recognisers[i] = &Recogniser{Transforms: l.transforms, Models: models[i]}
	}
	if parts[0].Normalise == nil {
		return recognisers, nil
	}
	cohorts, err := l.models(ctx, t.Cohort, func() {})
	if err != nil {
		return nil, err
	}
	impostors := slices.Concat(l.prepare([]User{{Takes: impostorTakes(t.Background)}})...)
	for i, r := range recognisers {
		if r.Cohort, err = parts[0].Normalise.cohort(ctx, cohorts[i], r.Models, impostors); err != nil {
			return nil, err
		}
	}
	return recognisers, nil
}

// learnt is a system after it has seen many users, and before it has enrolled any.
type learnt struct {
	transforms  []classifier.Transform
	classifiers []classifier.Classifier
}

func (l *learnt) learn(ctx context.Context, part Part, t Training) error {
	if part.LearnsFrom(classifier.Background) && !slices.ContainsFunc(t.Background, usable) {
		return errors.New("the background users have no usable takes to learn from")
	}
	if part.Project != nil {
		projection, err := part.Project.Learn(l.prepare(t.Background))
		if err != nil {
			return fmt.Errorf("project: %w", err)
		}
		l.transforms = append(l.transforms, projection)
	}
	learner, ok := l.classifiers[0].(classifier.Learner)
	if !ok || learner.LearnsFrom() == classifier.Nobody {
		return nil
	}
	users := t.Background
	if learner.LearnsFrom() == classifier.Enrolled {
		users = t.Enrolled
	}
	if !slices.ContainsFunc(t.Enrolments, usable) {
		return nil // every enrolment fails, and there is nothing to learn for
	}
	if !slices.ContainsFunc(users, usable) {
		return errors.New("every training take is also an impostor's test, which leaves none to learn from")
	}
	transform, trainer, err := learner.Learn(ctx, l.prepare(users))
	if transform != nil {
		l.transforms = append(l.transforms, transform)
	}
	l.classifiers[0] = trainer
	return err
}

func usable(user User) bool {
	return slices.ContainsFunc(user.Takes, func(take feature.Matrix) bool { return take.Frames > 0 })
}

// prepare transforms the usable takes of the users who have any.
func (l *learnt) prepare(users []User) [][]feature.Matrix {
	var prepared [][]feature.Matrix
	for _, user := range users {
		var takes []feature.Matrix
		for _, take := range user.Takes {
			if take.Frames > 0 {
				takes = append(takes, apply(l.transforms, take))
			}
		}
		if takes != nil {
			prepared = append(prepared, takes)
		}
	}
	return prepared
}

// models returns models[classifier][user], with nil for a failure to enrol.
func (l *learnt) models(ctx context.Context, users []User, done func()) ([][]classifier.Model, error) {
	models := make([][]classifier.Model, len(l.classifiers))
	for i := range models {
		models[i] = make([]classifier.Model, len(users))
	}
	return models, parallel.For(ctx, len(users), func(u int) error {
		defer done()
		if !usable(users[u]) {
			return nil
		}
		trained, err := l.train(ctx, l.prepare(users[u : u+1])[0])
		if err != nil {
			return fmt.Errorf("training user %s: %w", users[u].Name, err)
		}
		for i, model := range trained {
			models[i][u] = model
		}
		return nil
	})
}

func (l *learnt) train(ctx context.Context, takes []feature.Matrix) ([]classifier.Model, error) {
	if len(l.classifiers) > 1 {
		return l.classifiers[0].(classifier.Chain).TrainChain(ctx, l.classifiers, takes)
	}
	model, err := l.classifiers[0].Train(ctx, takes)
	return []classifier.Model{model}, err
}
