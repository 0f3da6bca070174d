package press

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// With this much evidence for a key fewer or more, a take is refused. About 1 in 100 good ones is.
const clearlyFewer, clearlyMore = 7, 4

// These are the kinds of stray in a phrase.
const (
	rattle = iota
	touch
	noise
	strayKinds
)

// phrase is what is known of a typed phrase: its pace and, if it was learnt from takes, the sound of each key.
type phrase struct {
	gaps   []bell           // before each key
	voices [roles + 1]voice // of the presses, the releases and the strays; without means unless learnt
}

func anyPhrase(count int) *phrase {
	return &phrase{gaps: slices.Repeat([]bell{newBell(math.Log(usualGap), 0.7)}, count)}
}

// alignment places a phrase's keys in one take.
type alignment struct {
	*passage
	holding
	gaps    []bell        // at this take's tempo
	tempo   float64       // the logarithm of how much longer its gaps are than the phrase's
	sounds  [][roles]fits // for each place in the phrase
	options [][][]key     // likewise
	layers  []*layer      // the paths with no key, with the first, with the first two, and so on
	found   []key         // nil if there is no way to hear the phrase
}

// align hears a take once as anybody's, and again with the tempo and the holds that it then seems to have.
func (f *phrase) align(p *passage) *alignment {
	const unheardShare, anyHoldSpread = 0.05, 0.35
	a := &alignment{passage: p, gaps: slices.Clone(f.gaps), sounds: f.sounds(p)}
	a.holding = holding{newBell(math.Log(usualHold), anyHoldSpread), unheardShare}
	a.search()
	slower := p.logGaps(a.found)
	for i := range slower {
		slower[i] -= f.gaps[i+1].centre
	}
	a.hold, a.tempo = holdGiven(p.logHolds(a.found)), newBell(0, 1).given(slower).centre
	for i := range a.gaps {
		a.gaps[i].centre += a.tempo
	}
	a.search()
	return a
}

func (a *alignment) search() {
	a.room.reuse()
	a.options, a.layers = nil, []*layer{start()}
	for place, sounds := range a.sounds {
		a.options = append(a.options, a.keys(sounds, a.holding))
		a.layers = append(a.layers, a.grow(&layer{}, a.options[place], step{from: a.layers[place], gap: a.gaps[place]}))
	}
	a.found = a.layers[len(a.sounds)].best().keys()
}

// sounds returns the evidence for the press and the release of each place in the phrase.
func (f *phrase) sounds(p *passage) [][roles]fits {
	const weightOfLevel = 0.3 // beside a voice, which knows the levels too
	const mishap = 0.02       // the share of sounds that another overlaps so much that they fit nothing
	general := p.anyKeySounds()
	sounds := slices.Repeat([][roles]fits{general}, len(f.gaps))
	if f.voices[asPress].means == nil {
		return sounds
	}
	var densities [roles + 1][]float64
	total := 0.0
	for r, v := range &f.voices {
		densities[r], total = make([]float64, len(v.means)/variants), total+floats.Sum(v.rates)
	}
	for place := range sounds {
		for r := range roles {
			sounds[place][r].heard = make([]float64, len(p.impacts))
		}
	}
	for i := range p.impacts {
		look, anySound := p.look(i), math.SmallestNonzeroFloat64
		for r := range f.voices {
			f.voices[r].densities(densities[r], &look)
			anySound += floats.Sum(densities[r])
		}
		for place := range sounds {
			for r := range roles {
				likelier := densities[r][place] * total / anySound
				sounds[place][r].heard[i] = math.Log(mishap+likelier) + weightOfLevel*general[r].heard[i]
			}
		}
	}
	return sounds
}

// anyKeySounds is the evidence of the levels alone. Since the number of presses is known, one may also be hidden.
func (p *passage) anyKeySounds() (sounds [roles]fits) {
	strays := p.strays(func(int) float64 { return 1 })
	masking := [roles]float64{0.04, 0.08} // seconds
	for r, level := range [roles]bell{newBell(p.level, 5), newBell(p.level-0.7*usualSoftening, 6)} {
		for i := range p.impacts {
			hidden := impossible
			if tooFaint := max(0, level.centre-level.spread-p.impacts[i].level()); p.isMain(i) {
				hidden = math.Log(masking[r]) - tooFaint/2
			}
			sounds[r].heard = append(sounds[r].heard, level.of(p.impacts[i].level())-strays[i])
			sounds[r].hidden = append(sounds[r].hidden, hidden)
		}
	}
	return sounds
}

// withFewer returns the evidence that one key of the phrase is missing, or two in a row.
func (a *alignment) withFewer() float64 {
	const most = 2
	count, skipped := len(a.gaps), &layer{}
	for place := 1; place < count; place++ {
		steps, gap := []step{{from: skipped, gap: a.gaps[place]}}, a.gaps[place]
		for missing := place - 1; missing >= max(0, place-most); missing-- {
			gap.centre = math.Log(math.Exp(gap.centre) + math.Exp(a.gaps[missing].centre))
			steps = append(steps, step{from: a.layers[missing], gap: gap})
		}
		skipped = a.grow(&layer{}, a.options[place], steps...)
	}
	best := skipped.best().total
	for _, unfinished := range a.layers[max(0, count-most):count] {
		best = max(best, unfinished.best().total)
	}
	return best - a.layers[count].best().total
}

// withOneMore returns the evidence for a further key that could pass for the one before or after it.
// Any other is a stray, and shifts nothing.
func (a *alignment) withOneMore() float64 {
	anyGap, added := newBell(math.Log(usualGap/2)+a.tempo, 0.7), &layer{}
	for place, options := range a.options {
		twice := step{from: a.layers[place+1], gap: anyGap, least: 1.5 * rattleTime}
		added = a.grow(&layer{}, options, step{from: added, gap: a.gaps[place]}, twice)
	}
	return added.best().total - a.layers[len(a.gaps)].best().total
}

// read returns the strokes of a take, or says why it does not hold the phrase.
func (f *phrase) read(p *passage) ([]Stroke, error) {
	a, count := f.align(p), len(f.gaps)
	switch {
	case f.voices[asPress].means == nil:
		if err := a.checkUnlearnt(); err != nil {
			return nil, err
		}
	case a.found == nil, a.withFewer() > clearlyFewer:
		return nil, fmt.Errorf("fewer than %d presses heard", count)
	case a.withOneMore() > clearlyMore:
		return nil, fmt.Errorf("more than %d presses heard", count)
	}
	return p.strokes(a.found), nil
}

// checkUnlearnt has only the levels, which often mislead. So every way to hear the take as any typing must agree.
func (a *alignment) checkUnlearnt() error {
	fewer, more := a.withFewer(), a.withOneMore() // before listening reuses the room
	best, rivals := a.listen()
	heard, count := len(best.keys), len(a.gaps)
	isSure := !slices.ContainsFunc(rivals, func(r reading) bool { return len(r.keys) != heard })
	isFewer := heard < count && fewer > 3
	if a.found == nil || isSure && (isFewer || heard > count && more > 2) {
		return miscounted(heard, count)
	}
	return nil
}

// learnPhrase aligns the takes, and learns from the alignments, in turn.
func learnPhrase(takes []*passage, count int) *phrase {
	const rounds = 2
	f := anyPhrase(count)
	for range rounds {
		looks := [roles + 1][][]look{make([][]look, count), make([][]look, count), make([][]look, strayKinds)}
		gaps := make([][]float64, count)
		for _, take := range takes {
			a := f.align(take)
			a.collect(looks)
			for i, gap := range a.logGaps(a.found) {
				gaps[i+1] = append(gaps[i+1], gap-a.tempo)
			}
		}
		f = anyPhrase(count)
		for place := range f.gaps {
			f.gaps[place] = f.gaps[place].given(gaps[place])
		}
		for r := range f.voices {
			f.voices[r] = learnVoice(looks[r], len(takes))
		}
	}
	return f
}

// collect adds the look of each impact to those of its role and kind.
func (a *alignment) collect(looks [roles + 1][][]look) {
	for place, k := range a.found {
		for r, u := range k.uses {
			if !u.hidden {
				looks[r][place] = append(looks[r][place], a.look(u.impact))
			}
		}
	}
	for i, isTaken := range a.taken(a.found) {
		kind := rattle
		switch {
		case isTaken:
			continue
		case a.isMain(i):
			kind = noise
		case a.louder[i][1] < a.louder[i][0]:
			kind = touch
		}
		looks[roles][kind] = append(looks[roles][kind], a.look(i))
	}
}
