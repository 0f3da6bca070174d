package press

import (
	"errors"
	"fmt"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
)

// MaxPhrase is the most presses in a phrase.
const MaxPhrase = 200

// Notes are the impacts of one take of a phrase, as plain numbers that can be cached.
type Notes []float32

// Learnt is what takes have taught of a phrase, as plain numbers that can be stored. It may be empty.
type Learnt []float32

// Phrase returns the strokes of a phrase of that many presses, as far as one take can tell them, and the notes from
// which [Revise] tells them better. The error says that the sound has no presses, or nothing like that number.
func Phrase(sound audio.Signal, count int) ([]Stroke, Notes, error) {
	const mostImpactsPerKey = 50 // keeps a long recording from being searched as a short phrase
	if err := CheckRate(sound.Rate); err != nil {
		return nil, nil, err
	}
	read := func(from, to int) ([]float32, error) { return sound.Samples[from:to], nil }
	impacts, err := earFor(sound.Rate).impacts(len(sound.Samples), read)
	if err != nil {
		return nil, nil, err
	}
	if len(impacts) > count*mostImpactsPerKey {
		return nil, nil, fmt.Errorf("far more sounds than %d presses make", count)
	}
	var notes Notes
	for i := range impacts {
		notes = appendNumbers(notes, impacts[i].numbers())
	}
	p := notes.passage()
	best, _ := p.listen()
	found, hidden := anyPhrase(count).align(p).found, 0
	for _, k := range found {
		if k.uses[asPress].hidden {
			hidden++
		}
	}
	// In fast typing nearly half of the keys may be missed, or every release may pass for a press.
	heard := len(best.keys)
	isFar := 2*heard < count || heard > 2*count+2 || p.lingers() && 5*heard < 4*count
	if isFar || found == nil || 5*hidden > 2*count && 4*heard < 3*count {
		return nil, nil, miscounted(heard, count)
	}
	return p.strokes(found), notes, nil
}

func miscounted(heard, count int) error {
	switch heard {
	case 0:
		return ErrNoPresses
	case 1:
		return fmt.Errorf("1 press heard, not %d", count)
	}
	return fmt.Errorf("%d presses heard, not %d", heard, count)
}

// Learn finds how a phrase of that many presses sounds and is paced. It needs no labels: who typed does not matter.
func Learn(takes []Notes, count int) Learnt {
	const fewest, enough = 6, 200
	if len(takes) < fewest {
		return nil
	}
	return appendNumbers(nil, learnPhrase(slice.Map(slice.Sample(takes, enough), Notes.passage), count).numbers())
}

// Revise returns the strokes of a take in the light of what was learnt. The error says why it is not that phrase.
func Revise(learnt Learnt, take Notes, count int) ([]Stroke, error) {
	f := anyPhrase(count)
	if len(learnt) > 0 {
		for r, kinds := range []int{count, count, strayKinds} {
			f.voices[r] = voice{means: make([]look, kinds*variants), rates: make([]float64, kinds*variants)}
		}
		numbers := f.numbers()
		if len(learnt) != len(numbers) {
			return nil, errors.New("what was learnt is not of this phrase")
		}
		setNumbers(numbers, learnt)
	}
	return f.read(take.passage())
}

func (n Notes) passage() *passage {
	size := len(new(impact).numbers())
	impacts := make([]impact, len(n)/size)
	for i := range impacts {
		setNumbers(impacts[i].numbers(), n[i*size:])
	}
	return tuned.newPassage(impacts)
}

func (i *impact) numbers() []*float64 {
	return appendPlaces([]*float64{&i.time, &i.click, &i.power, &i.rise, &i.prominence}, i.timbre[:])
}

// numbers gives the layout in model files: each gap; then for presses, releases and strays in turn,
// the rows of the whitening, the means and the rates.
func (f *phrase) numbers() (numbers []*float64) {
	for i := range f.gaps {
		numbers = append(numbers, &f.gaps[i].centre, &f.gaps[i].spread, &f.gaps[i].top)
	}
	for r := range f.voices {
		v := &f.voices[r]
		for _, rows := range [][]look{v.whitening[:], v.means} {
			for i := range rows {
				numbers = appendPlaces(numbers, rows[i][:])
			}
		}
		numbers = appendPlaces(numbers, v.rates)
	}
	return numbers
}

func appendPlaces(places []*float64, values []float64) []*float64 {
	for i := range values {
		places = append(places, &values[i])
	}
	return places
}

func appendNumbers(to []float32, places []*float64) []float32 {
	for _, place := range places {
		to = append(to, float32(*place))
	}
	return to
}

func setNumbers(places []*float64, from []float32) {
	for i, place := range places {
		*place = float64(from[i])
	}
}
