package press

import (
	"fmt"

	"earmark/harness/audio"
)

const (
	// MaxPhrase is the most presses in a phrase.
	MaxPhrase = 200
	// mostImpactsPerKey keeps a long recording from being searched as a short phrase.
	mostImpactsPerKey = 200

	// A phrase is refused if one or two presses fewer, or one more, would add this much evidence.
	// They refuse about 1 in 200 good takes of fast typing; lower ones raise the EER.
	oneFewer = 3.4
	twoFewer = 5
	oneMore  = 1.2
	// leastHeard is the share of its presses at or under which a phrase is refused in any case.
	// Speech is refused only by this, since it has peaks enough for any count.
	leastHeard = 0.6
)

// Phrase returns the strokes of a phrase of that many presses. The error says why there are none:
// the sound has no presses, or clearly has another number, which would put strokes in the wrong places.
func Phrase(sound audio.Signal, count int) ([]Stroke, error) {
	if err := CheckRate(sound.Rate); err != nil {
		return nil, err
	}
	read := func(from, to int) ([]float32, error) { return sound.Samples[from:to], nil }
	impacts, err := earFor(sound.Rate).impacts(len(sound.Samples), read)
	if err != nil {
		return nil, err
	}
	return newPassage(impacts, quietest).phrase(count)
}

func (p *passage) phrase(count int) ([]Stroke, error) {
	if len(p.impacts) > count*mostImpactsPerKey {
		return nil, fmt.Errorf("far more sounds than %d presses make", count)
	}
	free, _ := p.listen(anyCount)
	if free.keys == nil {
		return nil, ErrNoPresses
	}
	found, s := p.listen(count)
	isBetter := func(change int, by float64) bool {
		return count+change > 0 && s.best(count+change).evidence > found.evidence+by
	}
	// Unless far too few are heard, both ways of listening must agree that the number is wrong.
	switch heard := len(free.keys); {
	case found.keys == nil, count-heard > 2 && float64(heard) <= leastHeard*float64(count),
		heard < count && (isBetter(-1, oneFewer) || isBetter(-2, twoFewer)),
		heard > count && isBetter(1, oneMore):
		if heard == 1 {
			return nil, fmt.Errorf("1 press heard, not %d", count)
		}
		return nil, fmt.Errorf("%d presses heard, not %d", heard, count)
	}
	return p.strokes(found.keys), nil
}
