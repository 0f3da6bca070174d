package study

import (
	"math"
	"slices"

	"earmark/harness/internal/signal/press"
)

// Presses is what the preset timings heard.
type Presses struct {
	Path    string         `stored:"path"` // of one take
	Outline Outline        `stored:"outline"`
	Strokes []press.Stroke `stored:"strokes"`

	// Where there is a key logger's table, a sample of the takes is compared with it.
	Compared int          `stored:"compared"` // takes
	Holds    TimingErrors `stored:"holds"`
	Gaps     TimingErrors `stored:"gaps"` // from one press to the next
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
	errors := make([]float64, len(differences))
	for i, difference := range differences {
		errors[i] = 1000 * math.Abs(difference)
	}
	slices.Sort(errors)
	e := TimingErrors{Median: errors[len(errors)/2]}
	for limit := range largest + 1 {
		within, _ := slices.BinarySearch(errors, math.Nextafter(float64(limit), math.Inf(1)))
		e.Within = append(e.Within, float64(within)/float64(len(errors)))
	}
	return e
}
