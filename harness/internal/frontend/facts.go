package frontend

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
)

// nearlyAll is how much of audio.length a cut may keep without counting as short,
// where only a late start has shortened it.
const nearlyAll = 0.95

// describe cuts each job's sound to its length, and notes the facts of that cut.
func describe(whole, trimmed audio.Signal, jobs []job) {
	silence := sync.OnceValue(func() int {
		onset, _ := audio.Onset(audio.Settings{Start: jobs[0].Audio.Start}.Trim(whole))
		return onset
	})
	slices.SortStableFunc(jobs, func(a, b job) int { return a.Audio.Keep(trimmed) - b.Audio.Keep(trimmed) })
	var lowest, highest float32
	measured := 0
	for _, j := range jobs {
		kept, wanted := j.Audio.Keep(trimmed), audio.Samples(j.Audio.Length, whole.Rate)
		if more := trimmed.Samples[measured:kept]; len(more) > 0 {
			if measured == 0 {
				lowest, highest = more[0], more[0]
			}
			lowest, highest, measured = min(lowest, f32.Min(more)), max(highest, f32.Max(more)), kept
		}
		cutBlindly := !j.Audio.Start.Onset && !j.Audio.End.Onset && (wanted > 0 || j.Audio.End != audio.Mark{})
		j.cut.Sound = audio.Signal{Rate: whole.Rate, Samples: trimmed.Samples[:kept]}
		j.cut.Facts = Facts{
			Rate:    int32(whole.Rate),
			Seconds: float32(kept) / float32(whole.Rate),
			Swing:   highest - lowest,
			Short:   len(whole.Samples)+1 < wanted || float64(kept) < nearlyAll*float64(wanted),
			Silent:  cutBlindly && 2*silence() > kept,
		}
	}
}
