package pipeline

import (
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/data/source"
)

func TestSamplesThatServeAsFeaturesAreNotReused(t *testing.T) {
	samples := make([]float32, 10_000)
	in := Input{Kind: Audio, Take: &dataset.Take{Audio: source.File("take.wav", nil)}}
	content := Content{Recording: audio.Recording{Rate: 8000, Channels: [][]float32{samples}}}
	in.Release(content, []Acquired{{Features: feature.Vector(samples[100:200:200])}})
	if next := memory.Samples(len(samples)); &next[0] == &samples[0] {
		t.Error("the next take would overwrite the features")
	}
}
