package feature

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/signal/press"
	"earmark/harness/setting"
)

func init() {
	Register("timings", "The rhythm of a typed phrase, from its sound alone: in seconds, how long each key "+
		"is held, and how long after its press and its release the next key is pressed.", setting.New[Timings]())
}

// Timings is the preset timings. Its vector is laid out as Killourhy and Maxion's table is: for each key
// its hold (H), then the time from its press to the next press (DD) and from its release to that press (UD).
type Timings struct {
	Presses int `key:"presses" min:"0" max:"200" help:"How many keys are pressed in each take, Shift and Return included. With 0, as many as in the key log, or as dataset.table has columns named H.KEY."`
}

// Prepare implements [Analysis].
func (t *Timings) Prepare(conditions Conditions) (Analyser, error) {
	if t.Presses == 0 {
		return nil, errors.New("timings needs the number of keys in the phrase, as in {preset: timings, presses: 11}")
	}
	return func(sound []float32) (Matrix, error) {
		strokes, notes, err := press.Phrase(audio.Signal{Rate: conditions.Rate, Samples: sound}, t.Presses)
		if err != nil {
			return Matrix{}, Failure(err.Error())
		}
		timings := timingsOf(strokes)
		timings.Notes = notes
		return timings, nil
	}, press.CheckRate(conditions.Rate)
}

func timingsOf(strokes []press.Stroke) Matrix {
	var timings []float32
	for i, stroke := range strokes {
		timings = append(timings, float32(stroke.Release-stroke.Press))
		if i+1 < len(strokes) {
			next := strokes[i+1].Press
			timings = append(timings, float32(next-stroke.Press), float32(next-stroke.Release))
		}
	}
	return Vector(timings)
}

func (t *Timings) learn(training []Matrix) []float32 {
	notes := make([]press.Notes, len(training))
	for i, take := range training {
		notes[i] = take.Notes
	}
	return press.Learn(notes, t.Presses)
}

func (t *Timings) revise(learnt []float32, take Matrix) (Matrix, Failure) {
	strokes, err := press.Revise(learnt, take.Notes, t.Presses)
	if err != nil {
		return Matrix{}, Failure(err.Error())
	}
	return timingsOf(strokes), ""
}

// Top implements [BandLimited]. Timings do not depend on the band that a take has.
func (*Timings) Top() float64 { return press.LeastRate / 2 }

func timingNames(width int) []string {
	var names []string
	for key := 1; len(names) < width; key++ {
		pair := fmt.Sprintf("%d.%d", key, key+1)
		names = append(names, fmt.Sprint("H.", key), "DD."+pair, "UD."+pair)
	}
	return names[:width]
}

// Traits returns the preset's traits.
func (t *Timings) Traits() Traits {
	return Traits{
		Names: timingNames, ForData: t.forData, Presses: t.strokes, Learn: t.learn, Revise: t.revise,
		Sought: fmt.Sprint(t.Presses, " presses"), Remedy: `"earmark presses FILE" shows what is heard in one`,
	}
}

func (t *Timings) forData(data *dataset.Dataset) Method {
	completed := *t
	if t.Presses == 0 {
		holds := slice.Filter(data.Columns, func(name string) bool { return strings.HasPrefix(name, "H.") })
		completed.Presses = min(cmp.Or(len(keylog.Phrase(data.Takes, 0)), len(holds)), press.MaxPhrase)
	}
	return &completed
}

func (t *Timings) strokes(sound audio.Signal) []press.Stroke {
	strokes, _, _ := press.Phrase(sound, t.Presses) // without added noise, it may find none
	return strokes
}

// Describe implements [setting.Describer].
func (*Timings) Describe() []string {
	return []string{"The features were the hold and flight times of the ", "{presses} ", "key presses that were heard"}
}
