package classifier

import (
	"context"
	"fmt"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/setting"
)

// Simplest is the type that messages suggest. It learns each user alone, from as little as one take.
const Simplest = "knn"

func init() {
	RegisterFitter("knn", "The negated mean distance to the user's k nearest training takes. "+
		"Takes of several frames are compared frame by frame, and a difference in length adds to the distance.",
		setting.New[KNN]())
	RegisterStored("neighbours", &neighbours{})
}

// KNN is the nearest-neighbour classifier.
type KNN struct {
	K           int    `key:"k" default:"1" min:"1" max:"10000" help:"Nearest training takes to average. A user who has fewer is scored on them all."`
	Distance    string `key:"distance" default:"manhattan" oneof:"manhattan euclidean cosine mahalanobis" help:"The distance between two frames. Mahalanobis uses the pseudo-inverse of each user's own covariance."`
	Standardise bool   `key:"standardise" default:"false" help:"First give each feature mean 0 and standard deviation 1 over the training takes of all enrolled users."`
}

// Needs implements [Fitter].
func (c *KNN) Needs() Needs {
	needs := Needs{Spread: c.Distance == "mahalanobis"}
	if c.Standardise {
		needs.Others = EnrolledUsers
	}
	return needs
}

// Fit implements [Fitter].
func (c *KNN) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	if !c.Standardise {
		return TrainEach(ctx, c, nil, enrolled)
	}
	return TrainEach(ctx, c, standardising(slices.Concat(takesOf(others)...)), enrolled)
}

// Train implements [Classifier].
func (c *KNN) Train(_ context.Context, takes []feature.Matrix) (Model, error) {
	model := &neighbours{Takes: takes, K: min(c.K, len(takes)), Extends: true}
	if c.Distance != "mahalanobis" {
		model.Distance = distanceNamed(c.Distance)
		return model, nil
	}
	space, err := mahalanobisSpace(takes)
	if err != nil {
		return nil, fmt.Errorf("knn: %w", err)
	}
	model.Space, model.Takes, model.Distance = space, applyAll(space, takes), euclidean
	return model, nil
}

// Estimate implements [Estimator].
func (c *KNN) Estimate(s Size) (Cost, error) {
	cost, err := distanceCost(c.Distance, s)
	cost.Score += float64(s.Enrolled.Takes * (2*s.Width + callCost/2)) // a frame meets one of each training take
	if c.Standardise || c.Distance == "mahalanobis" {                  // the models hold copies of the takes
		cost.Models += float64(4 * s.Width * s.Enrolled.Frames)
	}
	return cost, err
}

// Describe implements [setting.Describer].
func (c *KNN) Describe() []string {
	return []string{
		"A test's score was its negated mean {distance:?}" + distanceWords[c.Distance] +
			" distance to the user's k = {k} nearest training takes",
		"{standardise:?}, on standardised features",
	}
}
