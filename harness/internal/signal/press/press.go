// Package press hears key presses and their releases, without a threshold from the user.
//
//  1. The ear finds impacts: the sudden peaks that stand out from the noise (ear.go, impact.go). A key makes several.
//  2. A passage says how likely each impact is as a stray: a touch, a rattle or another noise (passage.go).
//  3. A style says how this keyboard sounds and how this person types (style.go, timbre.go).
//  4. The search finds the keys, each a press with its release, that make the impacts likeliest (search.go).
//
// Steps 3 and 4 are repeated, each style being learnt from the keys before it. So nothing is carried from one
// recording to another. Only a phrase is learnt from other takes of it (notes.go, phrase.go, voice.go).
package press

import (
	"errors"
	"fmt"
	"math"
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

	Doubtful bool `stored:"doubtful" since:"3"` // there may as well be no press here, or two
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
	return tuned.find(impacts), nil
}

func (t tuning) find(impacts []impact) (strokes []Stroke) {
	for _, p := range t.passages(impacts) {
		best, rivals := p.listen()
		found := p.strokes(best.keys)
		for _, rival := range rivals {
			p.markDoubts(found, best.keys, rival.keys)
		}
		strokes = append(strokes, found...)
	}
	return strokes
}

// markDoubts marks each stroke in whose time, up to halfway to its neighbours, a rival has not just one press.
func (p *passage) markDoubts(strokes []Stroke, keys, rival []key) {
	time := func(k key) float64 { return p.impacts[k.uses[asPress].impact].time }
	for i, k := range keys {
		count := 0
		for ; len(rival) > 0 && (i+1 == len(keys) || 2*time(rival[0]) < time(k)+time(keys[i+1])); rival = rival[1:] {
			count++
		}
		strokes[i].Doubtful = strokes[i].Doubtful || count != 1 || p.lingers()
	}
}

// Unsettled reports whether so many strokes are in doubt that their number cannot be trusted, and how many are.
func Unsettled(strokes []Stroke) (doubtful int, is bool) {
	const share = 0.15
	for _, stroke := range strokes {
		if stroke.Doubtful {
			doubtful++
		}
	}
	return doubtful, float64(doubtful) > share*float64(len(strokes)) && (doubtful > 1 || len(strokes) < 4)
}

// strokes puts a release that was not heard at the usual hold, or as near to that as the sound that hid it allows.
func (p *passage) strokes(keys []key) []Stroke {
	const hidesBefore, hidesAfter = 0.01, 0.02 // seconds around a louder impact
	taken := p.taken(keys)
	hold := math.Exp(holdGiven(p.logHolds(keys)).centre)
	strokes := make([]Stroke, len(keys))
	for i, k := range keys {
		press := p.loudestMoment(k.uses[asPress].impact, taken)
		strokes[i] = Stroke{Press: press, Release: press + hold}
		switch release := k.uses[asRelease]; {
		case !release.hidden:
			strokes[i].Release, strokes[i].Heard = p.loudestMoment(release.impact, taken), true
		case release != unheard:
			at := p.impacts[release.impact].time
			strokes[i].Release = clamp(press+hold, at-hidesBefore, at+hidesAfter)
		}
	}
	return strokes
}

// taken says of each impact whether it is a press or a release of the keys.
func (p *passage) taken(keys []key) []bool {
	taken := make([]bool, len(p.impacts))
	for _, k := range keys {
		for _, u := range k.uses {
			if !u.hidden {
				taken[u.impact] = true
			}
		}
	}
	return taken
}

// loudestMoment is the time of an impact, or of its touch or rattle if that has more power. It leaves out
// those that are nearer to another impact that is taken.
func (p *passage) loudestMoment(of int, taken []bool) float64 {
	loudest := &p.impacts[of]
	for _, step := range []int{-1, 1} {
		for i := of + step; i >= 0 && i < len(taken) && !taken[i] && p.between(of, i) < 1.1*rattleTime; i += step {
			next := i + step
			isOthers := next >= 0 && next < len(taken) && taken[next] && p.between(i, next) <= p.between(of, i)
			if !isOthers && p.impacts[i].power > loudest.power {
				loudest = &p.impacts[i]
			}
		}
	}
	return loudest.time
}
