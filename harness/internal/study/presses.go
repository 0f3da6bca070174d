package study

import (
	"context"
	"math"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/signal/press"
)

// Presses is what the preset timings heard.
type Presses struct {
	Path    string         `stored:"path"` // of one take
	Outline Outline        `stored:"outline"`
	Strokes []press.Stroke `stored:"strokes"`

	// Where there is a key log, a sample of the takes is compared with it.
	Compared int          `stored:"compared"` // takes
	Holds    TimingErrors `stored:"holds"`
	Gaps     TimingErrors `stored:"gaps"`            // from one press to the next
	Clock    string       `stored:"clock" since:"3"` // a sentence on how far the logger's is off the sound
}

// TimingErrors says how far heard timings are from logged ones.
type TimingErrors struct {
	Median float64   `stored:"median"` // of the absolute errors, in ms
	Within []float64 `stored:"within"` // the share of errors of at most 0, 1, 2 and up to 100 ms
}

// NewTimingErrors takes some differences in seconds.
func NewTimingErrors(differences []float64) TimingErrors {
	const largest = 100
	if len(differences) == 0 {
		return TimingErrors{}
	}
	errors := slice.Map(differences, func(difference float64) float64 { return 1000 * math.Abs(difference) })
	slices.Sort(errors)
	e := TimingErrors{Median: errors[len(errors)/2]}
	for limit := range largest + 1 {
		within, _ := slices.BinarySearch(errors, math.Nextafter(float64(limit), math.Inf(1)))
		e.Within = append(e.Within, float64(within)/float64(len(errors)))
	}
	return e
}

// presses marks those of the first take. If there is a key log, it compares a sample with them.
func (f *FeatureSet) presses(ctx context.Context) (*Presses, error) {
	const mostTakes = 300
	first, err := f.Inputs[f.usable[0]].Acquire(f.Front)
	if err != nil {
		return nil, err
	}
	heard := &Presses{Path: f.Takes[f.usable[0]].Place(), Outline: NewOutline(first.Sound)}
	heard.Strokes = f.Front.Features.Traits().Presses(first.Sound)
	takes := slice.Sample(slice.Filter(f.usable, func(take int) bool {
		return 3*len(f.Takes[take].Keys)-2 == first.Features.Width
	}), mostTakes)
	if len(takes) == 0 {
		return heard, nil
	}
	sample := make([]feature.Matrix, len(takes))
	err = parallel.For(ctx, len(takes), func(i int) error {
		acquired, err := f.Inputs[takes[i]].Acquire(f.Front)
		sample[i] = acquired.Features
		return err
	})
	if err != nil {
		return nil, err
	}
	learnt := f.Front.Features.Traits().Learn(sample) // as a fold would; no score depends on this
	var differences [3][]float64                      // of holds, gaps and flights
	for i, take := range takes {
		timings, _ := f.Front.Features.Revised(learnt, sample[i]) // a take that is refused has none
		heard.Compared += timings.Frames
		logged := feature.TimingsOfKeys(f.Takes[take].Keys)
		for j, timing := range timings.Data {
			if difference := float64(timing - logged[j]); !math.IsNaN(difference) {
				differences[j%3] = append(differences[j%3], difference)
			}
		}
	}
	if f.Columns == nil { // a table of timings has no clock
		few := slice.Map(slice.Sample(takes, mostTakes/10), func(take int) dataset.Take { return f.Takes[take] })
		_, heard.Clock, err = source.Clocks(ctx, few)
	}
	heard.Holds, heard.Gaps = NewTimingErrors(differences[0]), NewTimingErrors(differences[1])
	return heard, err
}
