package press

import (
	"fmt"
	"math/rand/v2"

	"earmark/harness/audio"
)

// MaxPhrase is the most presses in a phrase.
const MaxPhrase = 200

var (
	// mostDoubt is how much more evidence another number of presses may have than the expected one.
	mostDoubt = 6.0
	// A phrase is read this many times, with this much noise on the evidence for each impact.
	readings = 7
	noise    = 1.2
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
	found, s := p.listen(count)
	if found.keys == nil {
		_, s = p.listen(anyCount)
	}
	free := s.best(anyCount)
	switch {
	case free.keys == nil:
		return nil, ErrNoPresses
	case found.keys == nil || len(free.keys) != count && free.evidence-found.evidence > mostDoubt:
		return nil, fmt.Errorf("%d presses heard, not %d", len(free.keys), count)
	}
	return p.consensus(s, found), nil
}

// consensus gives each press and release its median time in several likely readings. That is
// right more often than the single best reading is.
func (p *passage) consensus(s *search, best reading) []Stroke {
	strokes := p.strokes(best.keys)
	presses, releases := make([][]float64, len(strokes)), make([][]float64, len(strokes))
	random := rand.New(rand.NewPCG(1, 1))
	for i := range readings {
		other := best
		if i > 0 {
			other = s.disturbed(random, noise).best(len(strokes))
		}
		for k, stroke := range p.strokes(other.keys) {
			presses[k], releases[k] = append(presses[k], stroke.Press), append(releases[k], stroke.Release)
		}
	}
	for k := range strokes {
		release := median(releases[k])
		strokes[k] = Stroke{median(presses[k]), release, strokes[k].Heard && release == strokes[k].Release}
	}
	return strokes
}

const mostImpactsPerKey = 200
