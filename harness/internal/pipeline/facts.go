package pipeline

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
)

// Facts describe the cut that a take's features were computed from.
type Facts struct {
	Recorded     Format
	Rate         int
	Seconds      float32
	PeakToPeak   float32 // from the lowest sample to the highest
	Short        bool    // the take is shorter than audio.length
	MostlySilent bool    // most of the cut lies before the onset
}

// Format is how a take was recorded.
type Format struct{ Rate, Channels int }

// nearlyAll is how much of audio.length a cut may keep without counting as short,
// where only a late start has shortened it.
const nearlyAll = 0.95

// cutToLengths gives each task its cut and the facts of that cut. It sorts the tasks, shortest first.
func cutToLengths(whole, trimmed audio.Signal, tasks []task) {
	leadingSilence := sync.OnceValue(func() int {
		onset, _ := audio.Onset(audio.Settings{Start: tasks[0].Audio.Start}.Trim(whole))
		return onset
	})
	slices.SortStableFunc(tasks, func(a, b task) int { return a.Audio.Keep(trimmed) - b.Audio.Keep(trimmed) })
	var lowest, highest float32
	measured := 0
	for _, t := range tasks {
		kept, wanted := t.Audio.Keep(trimmed), audio.Samples(t.Audio.Length, whole.Rate)
		if more := trimmed.Samples[measured:kept]; len(more) > 0 {
			if measured == 0 {
				lowest, highest = more[0], more[0]
			}
			lowest, highest, measured = min(lowest, f32.Min(more)), max(highest, f32.Max(more)), kept
		}
		cutByTime := !t.Audio.Start.Onset && !t.Audio.End.Onset && (wanted > 0 || t.Audio.End != audio.Mark{})
		t.result.Sound = audio.Signal{Rate: whole.Rate, Samples: trimmed.Samples[:kept]}
		t.result.Facts = Facts{
			Rate:         whole.Rate,
			Seconds:      float32(kept) / float32(whole.Rate),
			PeakToPeak:   highest - lowest,
			Short:        len(whole.Samples)+1 < wanted || float64(kept) < nearlyAll*float64(wanted),
			MostlySilent: cutByTime && 2*leadingSilence() > kept,
		}
		if lowest == 0 && highest == 0 {
			t.result.Failure = Silence
		}
	}
}

// Limits are the least that a model asks of a recording.
type Limits struct {
	Seconds    float32 `stored:"seconds"`
	PeakToPeak float32 `stored:"peak_to_peak"`
}

// NewLimits derives the limits from the usable training takes, of which there is at least one.
func NewLimits(training []Facts, steps audio.Settings) Limits {
	const shareOfShortest, shareOfQuietest = 0.5, 0.125
	seconds, peakToPeak := training[0].Seconds, training[0].PeakToPeak
	for _, facts := range training {
		seconds, peakToPeak = min(seconds, facts.Seconds), min(peakToPeak, facts.PeakToPeak)
	}
	if steps.Length > 0 { // the thresholds hold for this length alone
		return Limits{0.9 * seconds, shareOfQuietest * peakToPeak}
	}
	return Limits{shareOfShortest * seconds, shareOfQuietest * peakToPeak}
}

// judge fails a recording that falls short of the limits.
func (l Limits) judge(take *Acquired) {
	switch {
	case take.Facts.PeakToPeak <= l.PeakToPeak:
		take.Failure = Silence
	case take.Facts.Seconds < l.Seconds:
		take.Failure = TooShort
	}
}
