// Package classifier builds a model of each user and scores tests against it.
package classifier

import (
	"context"
	"encoding/gob"

	"earmark/harness/feature"
	"earmark/harness/setting"
)

// Classifier is a struct of settings that trains models. Training and scoring are
// deterministic, leave their input unchanged and are safe for concurrent use.
type Classifier interface {
	// Train builds one user's model from at least one take. All takes have frames and one width.
	Train(ctx context.Context, takes []feature.Matrix) (Model, error)
}

// Model stands for one user.
type Model interface {
	// Score is finite, and larger where the test is more like the user.
	Score(test feature.Matrix) float64
}

// Register makes {type: name} available to experiments. Call it from an init function.
func Register(name, help string, defaults Classifier) { setting.Register(name, help, defaults) }

// RegisterStored lets a [Model] or [Transform] be kept in a model file, through
// encoding/gob. The name and the exported fields become part of that file's format.
func RegisterStored[T any](name string, zero T) { gob.RegisterName(name, zero) }

// Settings is the classifier section of a system.
type Settings struct {
	Type setting.Choice[Classifier] `key:"type" required:"true" help:"The classifier. Its own settings stand beside this key."`
}

// Population says whose takes a [Learner] sees.
type Population int

const (
	Nobody     Population = iota // under these settings there is nothing to learn
	Enrolled                     // the fold's training takes
	Background                   // the fold's background users
)

// Transform maps a take's features into the space in which models live.
type Transform interface {
	Apply(take feature.Matrix) feature.Matrix
}

// Learner is a [Classifier] that first learns from many users.
type Learner interface {
	LearnsFrom() Population
	// Learn gets the takes user by user. Every take then passes through the transform,
	// which may be nil, and the returned classifier trains the models.
	Learn(ctx context.Context, users [][]feature.Matrix) (Transform, Classifier, error)
}

// Chain is a [Classifier] whose training passes through that of its smaller relatives.
type Chain interface {
	// Stem is equal for classifiers that one TrainChain serves.
	Stem() string
	// TrainChain returns, for each member, the model that its Train would.
	TrainChain(ctx context.Context, members []Classifier, takes []feature.Matrix) ([]Model, error)
}

// Pruner is a [Classifier] that can name the best model without scoring them all.
type Pruner interface {
	// Prunes reports whether the settings ask for that. It is equal within a [Chain].
	Prunes() bool
	// Search scores a test against galleries[member][user], with NaN for the users that it
	// drops. A member's result does not depend on which other members are given.
	Search(galleries [][]Model, test feature.Matrix) [][]float64
}

// Starver is a [Model] that may have had too little data for its size.
type Starver interface {
	// Starved counts the Gaussians that training dropped or left unsplit.
	Starved() int
}

// Coster is a [Classifier] whose work is worth estimating, for plans and shards.
type Coster interface {
	// Cost returns the multiply-adds, at full SIMD speed, that take as long as training one
	// model on that many frames, and as scoring one test frame against each of the users.
	Cost(width, trainingFrames, users int) (train, score float64)
}
