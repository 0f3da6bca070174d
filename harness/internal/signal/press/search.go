package press

import (
	"math"
	"slices"
)

const (
	anyCount = 0
	unheard  = -1

	// These only save work. The first two are amounts of evidence.
	leastEvidence = -10 // for an impact to be tried as a press
	beam          = 14  // under the best path to the same press
	mostReleases  = 4   // that are tried for a press
)

// key is a stroke, told by its impacts.
type key struct {
	press, release int  // the release may be unheard
	doubled        bool // the press is also that of the key before
	hidden         bool // the release lies under that impact, which may have another role
}

// uses reports whether an impact is taken up by the key's release.
func (k key) uses(impact int) bool { return k.release == impact && !k.hidden }

// reading is one way to hear a passage. It has no keys if there is none.
type reading struct {
	keys     []key
	evidence float64
	each     []float64 // what each key adds to it
}

// clearKeys leaves out those with far less evidence than the better ones have, which may be other noises.
func (r reading) clearKeys() []key {
	if r.keys == nil {
		return nil
	}
	sorted := slices.Sorted(slices.Values(r.each))
	least := sorted[len(sorted)*4/5] / 2
	var keys []key
	for i, k := range r.keys {
		if r.each[i] >= min(least, sorted[len(sorted)-1]) {
			keys = append(keys, k)
		}
	}
	return keys
}

// option is a key, and the evidence for it alone.
type option struct {
	key
	evidence float64
}

// search holds the evidence that one style gives.
type search struct {
	*passage
	style   *style
	weights *weights
	options [][]option // for each impact that may be a press, in order, its likeliest keys
}

func (s *search) weigh(cues timingCues) float64 { return dot(cues[:], s.weights.timing[:]) }

// dot is too short for a library's call to pay.
func dot(cues, weights []float64) (sum float64) {
	for i, cue := range cues {
		sum += cue * weights[i]
	}
	return sum
}

func (p *passage) newSearch(style *style, w *weights) *search {
	s := &search{passage: p, style: style, weights: w}
	s.findOptions(func(key) float64 { return 0 })
	return s
}

// findOptions adds a bonus to the evidence for each key, which serves to fit the weights.
func (s *search) findOptions(bonus func(key) float64) {
	sounds := make([][roles]float64, len(s.impacts))
	for i := range sounds {
		for r := range roles {
			cues := s.soundCues(s.style, i, r)
			sounds[i][r] = dot(cues[:], s.weights.sound[r][:])
		}
	}
	s.options = nil
	each := s.weigh(s.style.keyCues())
	var tried []option
	for press, sound := range sounds {
		alone := key{press: press, release: unheard}
		if sound[asPress]+bonus(alone) < leastEvidence {
			continue
		}
		tried = append(tried[:0], option{alone, s.weigh(s.style.unheardCues()) + bonus(alone)})
		try := func(k key, evidence float64) {
			if evidence += bonus(k); evidence > tried[0].evidence {
				tried = append(tried, option{k, evidence})
			}
		}
		for release := press + 1; release < len(sounds) && s.between(press, release) < longestHold; release++ {
			if s.between(press, release) < shortestHold {
				continue
			}
			hold := s.weigh(s.style.holdCues(s.between(press, release)))
			try(key{press: press, release: release}, hold+sounds[release][asRelease])
			if s.mayHide(release, s.style.levels[asRelease].centre) {
				try(key{press: press, release: release, hidden: true}, hold+s.weights.timing[hiddenRelease])
			}
		}
		slices.SortFunc(tried[1:], func(a, b option) int { return int(math.Copysign(1, b.evidence-a.evidence)) })
		s.addOptions(tried[:min(len(tried), 1+mostReleases)], sound[asPress], each, bonus)
	}
}

// mayHide reports whether an impact is over a level, and the loudest of its cluster.
func (s *search) mayHide(impact int, level float64) bool {
	return s.impacts[impact].level > level && s.cues[impact][louderBefore]+s.cues[impact][louderAfter] < 0.5
}

// addOptions completes the releases of one press, and offers a loud press a second time.
func (s *search) addOptions(releases []option, press, each float64, bonus func(key) float64) {
	single := slices.Clone(releases)
	for i := range single {
		single[i].evidence += press + each
	}
	s.options = append(s.options, single)
	if !s.mayHide(releases[0].press, s.style.levels[asPress].centre-levelSpread) {
		return
	}
	doubled := slices.Clone(releases)
	for i, o := range releases {
		doubled[i].doubled = true
		doubled[i].evidence += each + s.weights.timing[doubledPress] + bonus(doubled[i].key) - bonus(o.key)
	}
	s.options = append(s.options, doubled)
}
