// Package press hears key presses and their releases, without a threshold from the user.
//
//  1. The ear finds impacts: all sudden peaks of sound (impact.go). A key makes several.
//  2. A passage relates each impact to its neighbours and to the typical press (passage.go).
//  3. A style says how this keyboard sounds and how this person types (style.go).
//  4. Cues weigh each impact as a press or a release, and each hold and gap (cues.go, weights.go).
//  5. The search finds the reading with the most evidence: presses, each with its release (search.go).
//
// Steps 3 to 5 are repeated, each style being learnt from the reading before it. So nothing is
// carried from one recording to another.
package press

import (
	"errors"
	"fmt"
	"math"

	"earmark/harness/internal/base/slice"
)

// LeastRate is the lowest sample rate at which keys can be heard, in Hz.
const LeastRate = 4000

// ErrNoPresses says that a sound holds no key press at all.
var ErrNoPresses = errors.New("no presses")

// Stroke is one use of a key. Its times are the loudest moments, in seconds.
type Stroke struct {
	Press   float64 `stored:"press"`
	Release float64 `stored:"release"`
	Heard   bool    `stored:"heard"` // otherwise the release is only an estimate
}

// Reader returns the samples from one index up to, but without, another. It is asked for each once, in order.
type Reader func(from, to int) ([]float32, error)

// CheckRate refuses a rate that is too low.
func CheckRate(rate int) error {
	if rate < LeastRate {
		return fmt.Errorf("key presses cannot be heard at a rate of %d Hz; the least is %d Hz", rate, LeastRate)
	}
	return nil
}

// Find returns the strokes in a recording of that many samples, in order. It never holds all the samples.
func Find(rate, length int, read Reader) ([]Stroke, error) {
	if err := CheckRate(rate); err != nil {
		return nil, err
	}
	impacts, err := earFor(rate).impacts(length, read)
	if err != nil {
		return nil, err
	}
	var strokes []Stroke
	for _, p := range passages(impacts) {
		found, _ := p.listen(anyCount)
		strokes = append(strokes, p.strokes(found.keys)...)
	}
	return strokes, nil
}

// listen reads the passage, and learns from the reading, in turn. It returns the last of both.
func (p *passage) listen(count int) (reading, *search) {
	w := &forPhrases
	if count == anyCount {
		w = &forAnyTyping
	}
	refine := func(earlier reading) (reading, *search) {
		s := p.newSearch(p.learn(earlier, count), w)
		return s.best(count), s
	}
	best := reading{evidence: math.Inf(-1)}
	for _, guess := range p.guesses(count) {
		found, _ := refine(p.newSearch(guess, w).best(count))
		if found.evidence > best.evidence {
			best = found
		}
	}
	return refine(best)
}

// guesses are the styles to start from: anybody's typing and, unless it is a phrase, slow single strokes.
// Where releases are as loud as presses, those pass for typing at twice the speed.
func (p *passage) guesses(count int) []*style {
	anybody := p.learn(reading{}, count)
	if count != anyCount {
		return []*style{anybody}
	}
	slow := *anybody
	slow.hold, slow.gap = bell{math.Log(slowHold), 0.25}, bell{math.Log(slowGap), 0.25}
	slow.levels[asRelease].centre = slow.levels[asPress].centre - levelSpread
	return []*style{anybody, &slow}
}

// strokes puts a release that was not heard at the usual hold, or as near to that as the sound that hid it allows.
func (p *passage) strokes(keys []key) []Stroke {
	const hidesBefore, hidesAfter = 0.005, 0.015 // seconds around a louder impact
	hold := usualHold
	if holds := p.holds(keys); len(holds) > 0 {
		hold = slice.Median(holds)
	}
	strokes := make([]Stroke, len(keys))
	for i, k := range keys {
		press := p.impacts[k.press].time
		strokes[i] = Stroke{Press: press, Release: press + hold}
		if k.release == unheard {
			continue
		}
		at := p.impacts[k.release].time
		if k.hidden {
			strokes[i].Release = clamp(press+hold, at-hidesBefore, at+hidesAfter)
		} else {
			strokes[i].Release, strokes[i].Heard = at, true
		}
	}
	return strokes
}

func clamp(x, low, high float64) float64 { return max(low, min(high, x)) }
