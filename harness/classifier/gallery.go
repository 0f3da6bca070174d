package classifier

import (
	"context"
	"fmt"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
)

func init() { RegisterStored("gallery", &gallery{}) }

// TrainEach trains a model for each user, on every core. Training takes and tests
// first pass through the transform, which may be nil.
func TrainEach(ctx context.Context, c Classifier, transform Transform, users []User) (Scorer, error) {
	g := &gallery{Transform: transform, Models: make([]Model, len(users))}
	return g, forEachUser(ctx, users, func(i int) (err error) {
		g.Models[i], err = c.Train(ctx, applyAll(transform, users[i].Takes))
		return err
	})
}

func forEachUser(ctx context.Context, users []User, train func(i int) error) error {
	return parallel.For(ctx, len(users), func(i int) error {
		if err := train(i); err != nil {
			return fmt.Errorf("training user %s: %w", users[i].Name, err)
		}
		return nil
	})
}

// gallery is a scorer that has one model for each user.
type gallery struct {
	Transform Transform `stored:"transform"` // may be nil
	Models    []Model   `stored:"models"`
}

// Gallery returns the scorer of one model for each user. Tests first pass through the transform, which may be nil.
func Gallery(transform Transform, models []Model) Scorer {
	return &gallery{Transform: transform, Models: models}
}

func (g *gallery) Score(test feature.Matrix, wanted []bool, scores []float64) {
	if g.Transform != nil {
		test = g.Transform.Apply(test)
	}
	for i, model := range g.Models {
		if wanted[i] {
			scores[i] = model.Score(test)
		}
	}
}

// takesOf lists the takes user by user.
func takesOf(users []User) [][]feature.Matrix {
	return slice.Map(users, func(user User) []feature.Matrix { return user.Takes })
}
