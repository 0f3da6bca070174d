package pipeline

import (
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

// waveform is a feature that returns the samples themselves.
type waveform struct{}

func (waveform) ForRate(int) (feature.Extractor, error) { return feature.Each(feature.Vector), nil }

func TestFeaturesOutliveTheSamplesThatTheyWere(t *testing.T) {
	settings := *setting.New[FrontSettings]()
	settings.Features.Preset = setting.Choice[feature.Method]{Name: "waveform", Value: &waveform{}}
	front, err := NewFront(settings, audio.Signal{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	content := Content{Recording: audio.Recording{Rate: 8000, Channels: [][]float32{{0.5, -0.5, 0.25, -0.25}}}}
	acquired, err := Acquire(Input{Kind: Audio, Take: &dataset.Take{}}, content, []*Front{front})
	if err != nil {
		t.Fatal(err)
	}
	clear(acquired[0].Sound.Samples) // as the next take would
	if got := acquired[0].Features.Data; got[0] != 0.5 {
		t.Errorf("the features became %v", got)
	}
}
