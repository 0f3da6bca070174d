package audio_test

import (
	"fmt"
	"math"
	"time"

	"earmark/harness/audio"
)

// A take opens with a quarter of a second of silence. The steps keep the first 100 ms of its sound.
func Example() {
	const rate = 16000
	samples := make([]float32, rate)
	for i := rate / 4; i < rate; i++ {
		samples[i] = float32(0.5 * math.Cos(2*math.Pi*1000*float64(i)/rate))
	}
	take := audio.Signal{Rate: rate, Samples: samples}
	onset, _ := audio.Onset(take)

	steps := audio.Settings{Start: audio.Mark{Onset: true}, Length: 100 * time.Millisecond}
	sound := steps.Trim(take)
	cut := sound.Samples[:steps.Keep(sound)]
	fmt.Printf("onset at sample %d; %d samples at level %.3f\n", onset, len(cut), audio.Level(cut))
	// Output: onset at sample 4000; 1600 samples at level 0.354
}
