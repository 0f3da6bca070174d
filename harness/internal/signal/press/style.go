package press

import (
	"math"
	"slices"
)

// tuning holds the constants that are chosen by their errors on recordings. TestEachKeyboardLeftOut chooses them.
type tuning struct {
	noises   float64 // as loud as a press, for each second and dB
	rattles  float64 // the same, right beside a louder impact
	rustling float64 // how much blunt peaks tell of other noises
	timbres  float64 // their weight, which is under 1 since the bands say much the same
	masking  float64 // the seconds around a loud impact in which a release is not heard
}

var tuned = tuning{noises: 0.0015, rattles: 0.35, rustling: 0.7, timbres: 0.45, masking: 0.03}

// What is expected of anybody before anything is heard. Times are in seconds, and levels in dB.
const (
	usualHold      = 0.1
	usualGap       = 0.22
	usualSoftening = 12 // from a press to its release
	usualUnheard   = 0.15

	levelSpread = 7
	holdSpread  = 0.17 // of the logarithm, within one person
	gapSpread   = 0.4
)

// style is how one keyboard sounds and how one person types.
type style struct {
	holding
	gap     bell
	levels  [roles]bell
	timbres [roles][]float64 // the evidence of each impact's timbre, or nil
}

// reading is one way to hear a passage.
type reading struct {
	style    style
	keys     []key
	evidence float64
}

// listen returns the best reading, and its rivals: those that the sound does not rule out. It starts from
// several guesses, and from each it reads the passage and learns from the reading, in turn.
func (p *passage) listen() (best reading, rivals []reading) {
	const rounds = 2
	const benefitOfDoubt = 0.75 // for each key of a guess, so that there are keys to learn from
	const rivalry = 2           // the evidence for a key that leaves it open
	strays := p.strays(p.rustle)
	background := p.backgroundTimbre()
	var all []reading
	// Usual typing; slow keys that are as loud when they come up; and quick ones that are almost silent then.
	for _, guess := range []style{p.guess(0.9, usualSoftening), p.guess(2, 3), p.guess(0.7, 20)} {
		found := p.read(guess, strays, benefitOfDoubt)
		for range rounds {
			found = p.read(p.learn(found.keys, background), strays, 0)
		}
		found.evidence -= p.alternation(found.keys)
		if all = append(all, found); len(all) == 1 || found.evidence > best.evidence {
			best = found
		}
	}
	rivals = slices.DeleteFunc(all, func(r reading) bool { return r.evidence < best.evidence-2*rivalry })
	return best, append(rivals, p.read(best.style, strays, -rivalry), p.read(best.style, strays, rivalry))
}

// guess is the style of someone who takes some times as long as usual.
func (p *passage) guess(slowness, softening float64) style {
	const vague = 1.5
	return style{
		holding: holding{newBell(math.Log(slowness*usualHold), vague*holdSpread), usualUnheard},
		gap:     newBell(math.Log(slowness*usualGap), vague*gapSpread),
		levels:  [roles]bell{newBell(p.level, levelSpread), newBell(p.level-softening, vague*levelSpread)},
	}
}

// read finds the keys with the most evidence, to which it adds a bonus for each.
func (p *passage) read(s style, strays []float64, bonus float64) reading {
	var sounds [roles]fits
	masked := math.Log(p.masking)
	for r, level := range s.levels {
		f := fits{make([]float64, len(p.impacts)), slices.Repeat([]float64{impossible}, len(p.impacts))}
		for i := range p.impacts {
			f.heard[i] = level.of(p.impacts[i].level()) - strays[i]
			if s.timbres[r] != nil {
				f.heard[i] += s.timbres[r][i]
			}
			if role(r) == asPress {
				f.heard[i] += bonus
			} else if p.isMain(i) && p.impacts[i].level() > level.centre {
				f.hidden[i] = masked
			}
		}
		sounds[r] = f
	}
	p.room.reuse()
	l := start()
	best := p.grow(l, p.keys(sounds, s.holding), step{from: l, gap: s.gap, least: rattleTime}).best()
	return reading{s, best.keys(), best.total}
}

// isMain reports whether an impact is more than a touch or a rattle of another.
func (p *passage) isMain(i int) bool { return p.clearance(i) > rattleTime }

// learn returns the style of some keys.
func (p *passage) learn(keys []key, background timbreSpread) style {
	const unheardWeight, mostUnheard = 5, 0.35 // without a limit, releases would pass for presses that have none
	var members [roles][]int
	var levels [roles][]float64
	for _, k := range keys {
		for r, u := range k.uses {
			if !u.hidden {
				members[r], levels[r] = append(members[r], u.impact), append(levels[r], p.impacts[u.impact].level())
			}
		}
	}
	var s style
	holds := p.logHolds(keys)
	s.hold, s.gap = holdGiven(holds), newBell(math.Log(usualGap), gapSpread).given(p.logGaps(keys))
	s.unheard = (float64(len(keys)-len(holds)) + unheardWeight*usualUnheard) / float64(len(keys)+unheardWeight)
	s.unheard = min(s.unheard, mostUnheard)
	s.levels[asPress] = newBell(p.level, levelSpread).given(levels[asPress])
	s.levels[asRelease] = newBell(s.levels[asPress].centre-usualSoftening, levelSpread).given(levels[asRelease])
	for r := range roles {
		s.timbres[r] = p.timbreEvidence(members[r], background)
	}
	return s
}

// holdGiven never finds holds as even as the delay of a rattle is. No finger is.
func holdGiven(logHolds []float64) bell {
	hold := newBell(math.Log(usualHold), holdSpread).given(logHolds)
	return newBell(hold.centre, max(hold.spread, 0.8*holdSpread))
}

// logHolds returns those of the keys whose release has a place.
func (p *passage) logHolds(keys []key) (holds []float64) {
	for _, k := range keys {
		if k.uses[asRelease] != unheard {
			holds = append(holds, math.Log(p.between(k.uses[asPress].impact, k.uses[asRelease].impact)))
		}
	}
	return holds
}

func (p *passage) logGaps(keys []key) (gaps []float64) {
	for i := 1; i < len(keys); i++ {
		gap := p.between(keys[i-1].uses[asPress].impact, keys[i].uses[asPress].impact)
		gaps = append(gaps, math.Log(clamp(gap, shortestGap, longestGap)))
	}
	return gaps
}
