package quality

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
)

const steadyApart, varyingApart = 3, 5.5 // dB by which the spectra of good takes differ from the nearest other

// Limits say what a take must hold. The zero value passes every take that is not silent.
type Limits struct {
	Level float32 `stored:"level"` // of the typical take, in dB
	Peak  float32 `stored:"peak"`  // of the typical take
	Kept  float32 `stored:"kept"`  // seconds that are used of the typical take

	LeastKept float32 `stored:"least_kept"` // seconds that any take needs
	LeastLoud float32 `stored:"least_loud"` // seconds near the typical level with which a take passes at once

	// These tell a take that is merely quiet from one that lacks the sound.
	LeastSound    float32     `stored:"least_sound"`    // seconds within 18 dB of a take's own level
	LeastContrast float32     `stored:"least_contrast"` // dB over its background; 0 where the sound is steady
	Shapes        [][]float32 `stored:"shapes"`         // of the spectra of some good takes
}

// Learn finds the limits that a model keeps: the loosest of any user. Up to half of the training takes may be bad.
func Learn(training []Take) Limits {
	training = Heard(training)
	l := learnLevels(training)
	l.learnContrast(training)
	l.learnShapes(training)
	for _, own := range byUser(training) {
		l = l.loosenedFor(own)
	}
	return l
}

// Failures returns the failure of each of the takes that falls short of some training takes.
func Failures(training, takes []Take) map[int]Failure {
	training = Heard(training)
	common := learnFor(training, takes)
	ofUser := map[string]*Limits{}
	for _, own := range byUser(training) {
		ofUser[own[0].User] = new(common.loosenedFor(own))
	}
	failures := map[int]Failure{}
	for i, t := range takes {
		if failure := cmp.Or(ofUser[t.User], &common).Judge(t); failure.Kind != "" {
			failures[i] = failure
		}
	}
	return failures
}

// Unusual warns of each user who keeps most of their takes only because the limits are loosened for them.
func Unusual(takes []Take) (warnings []string) {
	takes = Heard(takes)
	common := learnFor(takes, takes)
	for _, own := range byUser(takes) {
		loose := common.loosenedFor(own)
		isSpared := func(t Take) bool { return common.Judge(t).Kind != "" && loose.Judge(t).Kind == "" }
		spared := slice.Filter(own, isSpared)
		if 2*len(spared) > len(own) {
			warnings = append(warnings, fmt.Sprintf("most takes of %s are far shorter or quieter than the "+
				"other users', such as %s; they are used, so listen to them", own[0].User, spared[0].Place))
		}
	}
	return warnings
}

// loosenedFor returns limits that pass the typical take of a user. Limits that would fail most of one user's
// takes are more likely wrong than that user. Mere noise still fails, and so does a short take that stands alone.
func (l *Limits) loosenedFor(own []Take) Limits {
	const mostShapes = 16
	loose := *l
	if len(own) > 1 {
		loose.LeastKept = min(l.LeastKept, quantile(slice.Map(own, Take.kept), 0.5)/2)
		loose.LeastSound = min(l.LeastSound, quantile(slice.Map(own, Take.audible), 0.5)/2)
	}
	quiet := slice.Filter(own, func(t Take) bool { return !l.isLoud(t) })
	if 2*len(quiet) > len(own) && 2*len(slice.Filter(quiet, l.mayHoldSound)) > len(own) {
		loose.Level = min(l.Level, slice.Median(slice.Map(quiet, func(t Take) float32 { return t.Level })))
		loose.Shapes = slices.Concat(l.Shapes, slice.Map(slice.Sample(quiet, mostShapes), Take.shape))
	}
	return loose
}

// mayHoldSound is false for plain noise. Where the sound comes and goes, it is also false for
// a steady take with another spectrum.
func (l *Limits) mayHoldSound(t Take) bool {
	shape := t.shape()
	return isUneven(shape) && (t.Level-t.Floor >= l.LeastContrast/2 || nearest(shape, l.Shapes) <= varyingApart)
}

func byUser(takes []Take) [][]Take {
	return slice.GroupBy(takes, func(t Take) string { return t.User })
}

// learnFor learns what tells a quiet take from mere background, which is most of the work, only if some are quiet.
func learnFor(training, takes []Take) Limits {
	l := learnLevels(training)
	if slices.ContainsFunc(takes, func(t Take) bool { return !l.isLoud(t) }) {
		l.learnContrast(training)
		l.learnShapes(training)
	}
	return l
}

func learnLevels(training []Take) Limits {
	if len(training) == 0 {
		return Limits{}
	}
	each := func(of func(Take) float32) []float32 { return slice.Map(training, of) }
	l := Limits{
		Level: slice.Median(each(func(t Take) float32 { return t.Level })),
		Peak:  slice.Median(each(func(t Take) float32 { return t.Peak })),
		Kept:  slice.Median(each(Take.kept)),
	}
	// A limit on the length makes the takes equally long, which hides how much they vary.
	available := each(func(t Take) float32 { return max(t.Available, t.kept()) })
	// Pauses around the sound say nothing of it: a cut that is nearly as long as a whole sound is long enough.
	wholeSound := 1.5 * lowerLimit(each(func(t Take) float32 { return t.Span }))
	l.LeastKept = min(lowerLimit(each(Take.kept)), lowerLimit(available), wholeSound)
	// Where only the beginning of a take is used, the rest of its sound is not needed.
	used := min(l.Kept/slice.Median(each(func(t Take) float32 { return t.Seconds })), 1)
	sounding := each(Take.sounding)
	l.LeastLoud = used * lowerLimit(sounding)
	l.LeastSound = l.LeastLoud

	// A probe always sounds equally long. Speech and typing may have one brief moment that is far
	// louder than the rest, and a single word may be little more than that moment.
	const steadySpread, longestWord = 0.1, 1.5
	if spread(sounding) > steadySpread {
		l.LeastSound = l.LeastLoud / 2
		if l.Kept > longestWord {
			wide := each(Take.audible)
			l.LeastSound = min(used*lowerLimit(wide), 2.5*l.LeastLoud) // a loud room lies within the range too
		}
	}
	return l
}

// lowerLimit returns half of the typical duration, or less where durations vary.
func lowerLimit(seconds []float32) float32 {
	return slice.Median(seconds) / 2 * float32(math.Exp(-2*spread(seconds)))
}

// spread estimates the standard deviation of the logarithms of some durations from their quartiles.
func spread(seconds []float32) float64 {
	const (
		fewest         = 8     // takes from which to tell
		ofSpeech       = 0.35  // what is assumed of fewer
		quartilesApart = 1.349 // standard deviations of a normal distribution
	)
	if len(seconds) < fewest {
		return ofSpeech
	}
	return math.Log(float64(quantile(seconds, 0.75)/quantile(seconds, 0.25))) / quartilesApart
}

// learnContrast finds how far the sound must stand out, if it does so in the typical take.
func (l *Limits) learnContrast(training []Take) {
	var contrasts []float32
	for _, t := range training {
		if t.Contrast >= soundRange {
			contrasts = append(contrasts, t.Contrast)
		}
	}
	if 2*len(contrasts) >= len(training) && len(contrasts) > 0 {
		l.LeastContrast = min(quantile(contrasts, 0.02)/2, certainContrast)
	}
}

// learnShapes keeps the spectra of some good takes of each user.
func (l *Limits) learnShapes(training []Take) {
	const mostShapes = 256
	users := byUser(training)
	for _, own := range users {
		good := slice.Filter(own, func(t Take) bool { return l.isLoud(t) && t.sounding() >= l.LeastLoud })
		l.Shapes = append(l.Shapes, slice.Map(slice.Sample(good, max(mostShapes/len(users), 1)), Take.shape)...)
	}
}

func (t Take) shape() []float32 { return shape(t.Bands, int(t.Rate)) }

// isLoud reports whether the take is about as loud as the typical one, for long enough.
func (l *Limits) isLoud(t Take) bool { return t.secondsAbove(l.Level-soundRange) >= l.LeastLoud }

// hasKnownShape reports whether a take's spectrum is that of a good take. Where the sound varies from
// moment to moment, steady or plain noise may have such a spectrum by chance, and does not count.
func (l *Limits) hasKnownShape(t Take) bool {
	shape := t.shape()
	if l.LeastContrast == 0 {
		return nearest(shape, l.Shapes) <= steadyApart
	}
	return t.Level-t.Floor >= l.LeastContrast/2 && isUneven(shape) && nearest(shape, l.Shapes) <= varyingApart
}

// Judge says why a take is a failure to acquire. A take that is merely quiet, but holds the sound, is good.
func (l *Limits) Judge(t Take) Failure {
	sound := t.audible()
	switch {
	case t.Silent():
		return Failure{Kind: Silence}
	case l.Kept == 0:
		return Failure{}
	case t.kept() < l.LeastKept:
		return Failure{TooShort, fmt.Sprintf("%.2g s, where the typical take has %.2g s", t.kept(), l.Kept)}
	case t.ProbeFound || l.isLoud(t):
		return Failure{}
	case sound < l.LeastSound:
		return Failure{TooShort, fmt.Sprintf("%.2g s of sound, where %.2g s are needed", sound, l.LeastSound)}
	case l.LeastContrast > 0 && t.Contrast >= l.LeastContrast, l.hasKnownShape(t):
		return Failure{}
	}
	return Failure{Silence, fmt.Sprintf("only background, %.0f dB below the typical take", l.Level-t.Level)}
}
