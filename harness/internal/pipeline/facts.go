package pipeline

import (
	"slices"
	"sync"

	"earmark/harness/audio"
	"earmark/harness/internal/validity/quality"
)

// Facts describe the cut that a take's features were computed from.
type Facts struct {
	Recorded     quality.Recorder
	Rate         int
	Seconds      float32
	Available    float32 // seconds, before audio.length
	Short        bool    // the take is shorter than audio.length
	MostlySilent bool    // most of the cut lies before the onset
	ProbeFound   bool    // the features come from the probe, which was found in the cut

	Whole   *quality.Facts   // of the whole take, before it was cut
	Profile *quality.Profile // only if the front has Profiles
}

// nearlyAll is how much of audio.length a cut may keep without counting as short,
// where only a late start has shortened it.
const nearlyAll = 0.95

// cutToLengths gives each task its cut and the facts of that cut. It sorts the tasks, shortest first.
func cutToLengths(whole, trimmed audio.Signal, facts *quality.Facts, tasks []task) {
	leadingSilence := sync.OnceValue(func() int {
		steps := tasks[0].Audio
		onset, _ := steps.Onset(audio.Settings{Start: steps.Start}.Trim(whole))
		return onset
	})
	slices.SortStableFunc(tasks, func(a, b task) int { return a.Audio.Keep(trimmed) - b.Audio.Keep(trimmed) })
	for _, t := range tasks {
		kept, wanted := t.Audio.Keep(trimmed), audio.Samples(t.Audio.Length, whole.Rate)
		cutByTime := !t.Audio.Start.Onset && !t.Audio.End.Onset && (wanted > 0 || t.Audio.End != audio.Mark{})
		t.result.Sound = audio.Signal{Rate: whole.Rate, Samples: trimmed.Samples[:kept]}
		t.result.Facts = Facts{
			Rate:         whole.Rate,
			Seconds:      float32(kept) / float32(whole.Rate),
			Available:    float32(len(trimmed.Samples)) / float32(whole.Rate),
			Whole:        facts,
			Short:        len(whole.Samples)+1 < wanted || float64(kept) < nearlyAll*float64(wanted),
			MostlySilent: cutByTime && 2*leadingSilence() > kept,
		}
		if audio.IsConstant(t.result.Sound.Samples) {
			t.result.Failure = quality.Silence
		}
	}
}

// ForChecks returns the take as package quality sees it.
func (f *Facts) ForChecks(in Input, steps audio.Settings) quality.Take {
	take := quality.Take{User: in.Take.User, Session: in.Take.Session, Place: in.Name(), Facts: f.Whole}
	take.Recorded, take.Labels, take.ProbeFound = f.Recorded, in.Take.Labels, f.ProbeFound
	if !steps.End.Onset { // the silence before a sound may be of any length
		take.Kept, take.Available = f.Seconds, f.Available
	}
	return take
}
