package run_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/data/source"
)

func TestACutOfAStreamedTakeIsALeak(t *testing.T) {
	const rate = 48000
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	hiss := func(n int) []float32 {
		samples := make([]float32, n)
		for i := range samples {
			samples[i] = random.Float32() - 0.5
		}
		return samples
	}
	long := hiss(source.MostHeldSamples + 1)
	for name, samples := range map[string][]float32{
		"a/1": long, "a/2": long[100*rate-777:][:2*rate], "b/1": hiss(rate), "b/2": hiss(rate),
	} {
		must(t, os.MkdirAll(filepath.Join(dir, "data", name), 0o777))
		recording := audio.Recording{Rate: rate, Channels: [][]float32{samples}}
		must(t, audio.WriteWAV(filepath.Join(dir, "data", name, "1.wav"), recording, ""))
	}
	wantError(t, dir, `{dataset: {path: data}, audio: {length: 1s},
  system: {features: {preset: htk, pool: mean}, classifier: {type: knn}}}`, "a/1/1.wav", "a/2/1.wav")
}
