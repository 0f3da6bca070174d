package pipeline

import (
	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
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

// NewLimits learns from the training takes, and from examples of all that real people sound like.
func NewLimits(training []quality.Take, examples []quality.Example, steps audio.Settings) (l Limits) {
	if steps.KeepsBadTakes() {
		return l
	}
	l.Typical, l.Guard = quality.Learn(training), quality.NewGuard(examples)

	// Thresholds that were set on cuts of one length hold for that length alone, if every user reaches it.
	length := float32(steps.Length.Seconds())
	good := slice.Filter(training, func(t quality.Take) bool { return l.Typical.Judge(t).Kind == "" })
	full := slice.Filter(good, func(t quality.Take) bool { return t.Kept >= nearlyAll*length })
	userOf := func(t quality.Take) string { return t.User }
	if 100*len(full) >= 99*len(good) && len(slice.GroupBy(full, userOf)) == len(slice.GroupBy(good, userOf)) {
		l.Seconds = 0.9 * length
	}
	return l
}

// judge fails a recording that falls short of the limits. A recording in another scale is an error.
func (l *Limits) judge(in Input, take *Acquired, steps audio.Settings) error {
	checked := take.Facts.ForChecks(in, steps)
	if err := l.Typical.CheckScale(checked); err != nil {
		return err
	}
	cut, failure := take.Sound.Samples, l.Typical.Judge(checked)
	switch {
	case len(cut) == 0 || f32.Max(cut)-f32.Min(cut) <= l.PeakToPeak:
		take.Failure = quality.Silence
	case take.Facts.Seconds < l.Seconds:
		take.Failure = quality.TooShort
	case take.Failure != "" || steps.KeepsBadTakes():
	case failure.Kind != "":
		take.Failure = failure.Kind
	case take.Facts.ProbeFound: // a better guard, which also works in loud noise
	case !l.Guard.Admits(quality.ProfileOf(take.Sound)):
		take.Failure = quality.UnlikeUsers
	}
	return nil //nolint:nilerr // a failure to acquire is an answer
}
