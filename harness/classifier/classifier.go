// Package classifier learns what users are like, and scores tests against them.
//
// There are two ways to write one, each a struct of settings in a file that registers it.
// A [Classifier] trains one user's model from that user's takes alone. A [Fitter] sees all the
// users of a fold at once. Both are deterministic, leave their input unchanged and are safe for
// concurrent use. Either may also be an [Estimator] and a [setting.Describer].
package classifier

import (
	"context"

	"earmark/harness/feature"
	"earmark/harness/internal/store/codec"
	"earmark/harness/setting"
)

// Classifier trains one model for each user.
type Classifier interface {
	// Train builds one user's model from at least one take. All takes have frames and one width.
	Train(ctx context.Context, takes []feature.Matrix) (Model, error)
}

// Model stands for one user.
type Model interface {
	// Score is finite, and larger where the test is more like the user. The test's Data lies column by
	// column, so read frames with [feature.Matrix.At] or [feature.Matrix.Column].
	Score(test feature.Matrix) float64
}

// Fitter is a classifier that is fitted on a whole fold.
type Fitter interface {
	// Needs says what Fit is to be given under these settings.
	Needs() Needs
	// Fit returns a scorer of the enrolled users. The others are those that Needs asked for,
	// and may include enrolled users under the same name.
	Fit(ctx context.Context, enrolled, others []User) (Scorer, error)
}

// Scorer scores tests against all the users whom it was fitted on.
type Scorer interface {
	// Score sets scores[i] for each enrolled user i where wanted[i]. It may set the others too.
	Score(test feature.Matrix, wanted []bool, scores []float64)
}

// User is one user's takes. There is at least one, and all have frames and one width.
type User struct {
	Name  string
	Takes []feature.Matrix
}

// Needs is what a [Fitter] asks of a plan.
type Needs struct {
	Vectors bool // one vector for each take, so that frames are refused before any work
	Spread  bool // at least two training frames of each user; with Vectors, a single take is refused before any work
	Others  Others
}

// Others says whose takes a [Fitter] learns from, beyond each enrolled user's own.
type Others int

// The others that a [Fitter] can ask for.
const (
	NoOthers        Others = iota // each user's scores depend on that user's takes alone
	EnrolledUsers                 // the fold's training takes
	BackgroundUsers               // the fold's background or, without user_folds, its training takes
)

// Transform maps a take's features into another space.
type Transform interface {
	Apply(take feature.Matrix) feature.Matrix
}

// Register makes {type: name} available to experiments. Call it from an init function.
func Register(name, help string, defaults Classifier) { setting.Register[Method](name, help, defaults) }

// RegisterFitter is [Register] for a [Fitter].
func RegisterFitter(name, help string, defaults Fitter) {
	setting.Register[Method](name, help, defaults)
}

// RegisterStored lets a [Model], [Scorer] or [Transform] be kept in a model file. Each exported field
// is stored under the name in its tag, as in `stored:"centre"`, or else under its own name.
// A built-in type should also be a checker (see check.go), so that a damaged file is refused.
func RegisterStored[T any](name string, zero T) { codec.Register(name, zero) }
