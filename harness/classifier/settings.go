package classifier

import (
	"context"

	"earmark/harness/setting"
)

// Settings is the classifier section of a system.
type Settings struct {
	Type setting.Choice[Method] `key:"type" required:"true" help:"The classifier. Write its own settings in the same section."`
}

// Method is a [Classifier] or a [Fitter].
type Method any

// Fitter returns the classifier as a [Fitter], however it was written.
func (s Settings) Fitter() Fitter {
	if fitter, ok := s.Type.Value.(Fitter); ok {
		return fitter
	}
	return perUser{s.Type.Value.(Classifier)}
}

// Shortcut is a [Fitter] with a setting under which only each test's winner is sure to be scored.
// The users who cannot win may get NaN.
type Shortcut interface {
	// Exact returns the same classifier without its shortcut, and the key that is set to exact for that.
	// The key is empty if no shortcut is taken.
	Exact() (exact Fitter, key string)
}

// Shortcut returns the key of the setting under which only each test's winner is scored, or nothing.
func (s Settings) Shortcut() (key string) {
	if shortcut, ok := s.Type.Value.(Shortcut); ok {
		_, key = shortcut.Exact()
	}
	return key
}

// WithAllScores returns the settings of the same models, with no user skipped.
func (s Settings) WithAllScores() Settings {
	if shortcut, ok := s.Type.Value.(Shortcut); ok {
		s.Type.Value, _ = shortcut.Exact()
	}
	return s
}

type perUser struct{ Classifier }

func (perUser) Needs() Needs { return Needs{} }

func (p perUser) Fit(ctx context.Context, enrolled, _ []User) (Scorer, error) {
	return TrainEach(ctx, p.Classifier, nil, enrolled)
}
