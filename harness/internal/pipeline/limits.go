package pipeline

import (
	"cmp"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/validity/quality"
)

// Limits are what a model asks of a recording before it scores it. The zero value asks nothing.
type Limits struct {
	Typical quality.Limits `stored:"typical"`
	Guard   quality.Guard  `stored:"guard"`
	Seconds float32        `stored:"seconds"` // the least length of a cut

	// PeakToPeak is what a cut must exceed, from its lowest sample to its highest. Only models from
	// format 1 have it.
	PeakToPeak float32 `stored:"peak_to_peak"`
}

// NewLimits learns all but Typical: from the good training takes, and from examples of what real people sound like.
func NewLimits(training []Facts, examples []quality.Example, steps audio.Settings) (l Limits) {
	l.Guard = quality.NewGuard(examples)

	// Thresholds that were set on cuts of one length hold for that length alone, if all training takes reach it.
	length := float32(steps.Length.Seconds())
	if !slices.ContainsFunc(training, func(f Facts) bool { return f.Seconds < nearlyAll*length }) {
		l.Seconds = 0.9 * length
	}
	return l
}

// Refusal says why a model does not score a take that holds a sound. It is empty if it does.
func (l *Limits) Refusal(take *Facts) feature.Failure {
	switch {
	case take.Seconds < l.Seconds:
		return quality.TooShort
	case take.Profile != nil && !l.Guard.Admits(*take.Profile):
		return quality.UnlikeUsers
	}
	return ""
}

// IsGuarded reports whether a model refuses recordings that are unlike its users'. Finding the probe
// is a better guard, which also works in loud noise.
func (s FrontSettings) IsGuarded() bool {
	return !s.Audio.KeepsBadTakes() && s.Features.Traits().Needs != feature.Probe
}

// judge fails a recording that falls short of the limits. A recording in another scale is an error.
func (l *Limits) judge(in Input, take *Acquired, steps audio.Settings) error {
	checked := take.Facts.ForChecks(in, steps)
	cut, refusal := take.Sound.Samples, l.Refusal(&take.Facts)
	switch {
	case len(cut) == 0 || f32.Max(cut)-f32.Min(cut) <= l.PeakToPeak:
		take.Failure = quality.Silence
	case refusal == quality.TooShort:
		take.Failure = refusal
	case !steps.KeepsBadTakes():
		take.Failure = cmp.Or(take.Failure, l.Typical.Judge(checked).Kind, refusal)
	}
	return l.Typical.CheckScale(checked)
}
