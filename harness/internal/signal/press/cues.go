package press

import "math"

// A cue is a measurement of about the size of 1. The evidence for a reading is the
// sum of all its cues, each times its weight.

// The cues of an impact, which have one weight for a press and another for a release.
const (
	always         = iota
	underTypical   // how far its level is under the typical press's
	suddenRise     // from the 10 ms before it
	quickFall      // to the 25 ms after it
	quickerFall    // than the typical press's
	clearOfFloor   // its contrast to the background
	raisedFloor    // the background is higher than around the typical press, as in speech or rustling
	noisyStretch   // so it is for a second or two
	crowded        // more impacts lie around it than around the typical press, as there too
	thumpLevel     // against the typical press's
	thumpRise      // a key that lands shakes the desk, even where it makes no click
	usualThumpRise // that of the typical press, which hum may drown
	louderBefore   // within 19 ms: it is the ringing of another impact
	louderEarlier  // within 45 ms
	louderAfter    // within 19 ms: it is the touch before a landing
	louderLater    // within 45 ms
	louderAround   // within 80 ms
	closeCompany   // the level of the impacts within 19 ms; keys rattle, and stray clicks do not
	nearCompany    // the level of those that follow within 45 ms

	// These depend on the style.
	underOwnLevel // under the usual level of its role
	overOwnLevel
	fitsOwnLevel
	fitsOtherLevel
	unlikeOwn // in timbre
	unlikeOther
	soundCueCount
)

// The cues of a key's timing.
const (
	fitsHold = iota
	longHold
	shortHold // under 50 ms, which is rather a touch and a landing
	hiddenRelease
	unheardRelease
	oftenUnheard // an unheard release, times the share of those
	doubledPress // two keys land within one impact
	fitsGap
	longGap
	shortGap
	overlap // the key before is still held
	pause
	oftenPaused // a pause, times the share of those

	// These are the same for every key of a style. They raise or lower the bar for hearing one, and tell
	// a true style from one that takes releases for presses.
	firstGuess
	slowGaps
	looseGaps
	briefHolds
	looseHolds
	looseLevels
	muchUnheard
	timingCueCount
)

type (
	soundCues  [soundCueCount]float64
	timingCues [timingCueCount]float64
)

// weights come in two sets: for a phrase, whose number of presses is known, and for any typing.
type weights struct {
	sound  [roles]soundCues
	timing timingCues
}

// These are in seconds.
const (
	shortestHold = 0.02
	longestHold  = 0.5 // a key that is held longer has a release that is not heard
	longestGap   = 1.2 // from one press to the next; any longer one is a pause
)

func (p *passage) fixedCues(i int) soundCues {
	const closeBy, near, far = 0.019, 0.045, 0.08
	own := &p.impacts[i]
	neighbour := func(side int, from, to float64) float64 { return loudest(p.impacts, i, side, from, to) - own.level }
	before, earlier := neighbour(-1, 0, closeBy), neighbour(-1, closeBy, near)
	after, later := neighbour(1, 0, closeBy), neighbour(1, closeBy, near)
	louder := func(by float64) float64 { return clamp(by+2, 0, 4) / 4 }
	company := func(by float64) float64 { return clamp(by+10, 0, 25) / 10 }
	raised := func(i *impact) float64 {
		return clamp(i.level-i.contrast-max(p.typical.floor, p.typical.level-40)-3, 0, 20) / 10
	}
	stretch, noise := around(p.impacts, i, 1), 0.0
	for j := range stretch {
		noise += raised(&stretch[j]) / float64(len(stretch))
	}
	return soundCues{
		always:         1,
		underTypical:   max(0, p.typical.level-own.level) / 10,
		suddenRise:     min(own.rise, 10)/10 - 1,
		quickFall:      clamp(own.fall, 0, 15)/10 - 1,
		quickerFall:    clamp(own.fall-p.typical.fall, -10, 10) / 10,
		clearOfFloor:   min(own.contrast, 15)/10 - 1.5,
		raisedFloor:    raised(own),
		noisyStretch:   noise,
		crowded:        max(0, crowd(p.impacts, i)-p.typical.crowd),
		thumpLevel:     clamp(own.thump-p.typical.thump, -15, 5) / 10,
		thumpRise:      clamp(own.thumpRise, -10, 10) / 10,
		usualThumpRise: clamp(p.typical.thumpRise, 0, 10) / 10,
		louderBefore:   louder(before),
		louderEarlier:  louder(earlier),
		louderAfter:    louder(after),
		louderLater:    louder(later),
		louderAround:   louder(neighbour(-1, near, far)) + louder(neighbour(1, near, far)),
		closeCompany:   company(before) + company(after),
		nearCompany:    company(later),
	}
}

// soundCues returns all the cues of an impact in a role.
func (p *passage) soundCues(s *style, i int, r role) soundCues {
	cues, level, other := p.cues[i], p.impacts[i].level, asRelease-r
	cues[underOwnLevel] = max(0, s.levels[r].centre-level) / 10
	cues[overOwnLevel] = max(0, level-s.levels[r].centre) / 10
	cues[fitsOwnLevel] = s.levels[r].fit(level) / 3
	cues[fitsOtherLevel] = max(-1, s.levels[other].fit(level)/3)
	cues[unlikeOwn], cues[unlikeOther] = s.strangeness[i][r], s.strangeness[i][other]
	return cues
}

// holdCues are those of a release that comes that many seconds after its press.
func (s *style) holdCues(hold float64) (cues timingCues) {
	hold = math.Log(hold)
	cues[fitsHold] = (s.hold.fit(hold) - math.Log(s.hold.spread/holdSpread)) / 2
	cues[longHold] = hold - math.Log(usualHold)
	cues[shortHold] = 3 * max(0, math.Log(0.05)-hold)
	return cues
}

func (s *style) keyCues() timingCues {
	if s.isGuess {
		return timingCues{firstGuess: 1}
	}
	return timingCues{
		slowGaps:    clamp(s.gap.centre-math.Log(usualGap), -1, 1),
		looseGaps:   math.Log(s.gap.spread / gapSpread),
		briefHolds:  max(0, math.Log(usualHold)-s.hold.centre),
		looseHolds:  math.Log(s.hold.spread / holdSpread),
		looseLevels: math.Log(s.levels[asPress].spread / levelSpread),
		muchUnheard: s.unheard,
	}
}

func (s *style) unheardCues() timingCues {
	return timingCues{unheardRelease: 1, oftenUnheard: 3 * s.unheard}
}

// gapCues are those of a press that comes that many seconds after the one before.
func (s *style) gapCues(gap float64) (cues timingCues) {
	if gap > longestGap {
		return timingCues{pause: 1, oftenPaused: 3 * s.pauses}
	}
	cues[shortGap] = 2 * max(0, 1-gap/0.06)
	gap = math.Log(gap)
	cues[fitsGap] = (s.gap.fit(gap) - math.Log(s.gap.spread/gapSpread)) / 2
	cues[longGap] = gap - math.Log(usualGap)
	return cues
}
