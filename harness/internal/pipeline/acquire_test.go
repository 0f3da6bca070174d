package pipeline_test

import (
	"path/filepath"
	"reflect"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/setting"
)

func front(t testing.TB, yaml string) *pipeline.Front {
	t.Helper()
	settings, err := setting.Read[pipeline.FrontSettings](yaml, setting.Source{})
	if err != nil {
		t.Fatal(err)
	}
	f, err := pipeline.NewFront(*settings, audio.Signal{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func noise(samples int, name string) []float32 {
	sound := synth.White(samples, parallel.Random(1, name))
	audio.SetLevel(sound, 0.1)
	return sound
}

func acquire(recording audio.Recording, fronts []*pipeline.Front) ([]pipeline.Acquired, error) {
	in := pipeline.Input{Kind: pipeline.Audio, Take: &dataset.Take{}}
	return pipeline.Acquire(in, pipeline.Content{Recording: recording}, fronts)
}

func TestFrontsTogetherGiveWhatEachGivesAlone(t *testing.T) {
	recording := audio.Recording{Rate: 16000, Channels: [][]float32{noise(16000, "left"), noise(16000, "right")}}
	var fronts []*pipeline.Front
	for _, steps := range []string{
		"", "length: 300ms", "length: 2s", "length: 5ms", "channel: right", "rate: 8000", "rate: 8000, length: 300ms",
		"start: 100ms, end: 700ms", "start: onset", "noise: {snr: 10}", "noise: {snr: 10}, length: 300ms",
	} {
		for _, features := range []string{"preset: htk", "preset: htk, pool: mean-sd", "preset: skullconduct"} {
			fronts = append(fronts, front(t, "audio: {"+steps+"}\nfeatures: {"+features+"}"))
		}
	}
	together, err := acquire(recording, fronts)
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range fronts {
		if alone, err := acquire(recording, fronts[i:i+1]); err != nil || !reflect.DeepEqual(alone[0], together[i]) {
			t.Errorf("%s differs alone; %v", setting.Key(f.FrontSettings), err)
		}
	}
}

func TestFacts(t *testing.T) {
	late := append(make([]float32, 6000), noise(10000, "sound")...)
	for steps, want := range map[string]pipeline.Facts{
		"":                               {Rate: 8000, Seconds: 2, Available: 2},
		"length: 500ms":                  {Rate: 8000, Seconds: 0.5, Available: 2, MostlySilent: true},
		"length: 3s":                     {Rate: 8000, Seconds: 2, Available: 2, Short: true},
		"start: onset, length: 2s":       {Rate: 8000, Seconds: 1.25, Available: 1.25, Short: true},
		"start: onset, length: 1300ms":   {Rate: 8000, Seconds: 1.25, Available: 1.25},
		"start: 1s, end: 2s, length: 1s": {Rate: 8000, Seconds: 1, Available: 1},
	} {
		cuts, err := acquire(
			audio.Recording{Rate: 8000, Channels: [][]float32{late}},
			[]*pipeline.Front{front(t, "audio: {"+steps+"}\nfeatures: {preset: htk}")},
		)
		want.Recorded, want.Whole = quality.Recorder{Rate: 8000, Channels: 1}, cuts[0].Facts.Whole
		if err != nil || cuts[0].Facts != want {
			t.Errorf("%q: got %+v, %v; want %+v", steps, cuts[0].Facts, err, want)
		}
	}
}

// BenchmarkMFCCsFromWAVs reads and frames 3 s at 16 kHz.
func BenchmarkMFCCsFromWAVs(b *testing.B) {
	path, fronts := filepath.Join(b.TempDir(), "take.wav"), []*pipeline.Front{front(b, "features: {preset: htk}")}
	if err := audio.WriteWAV(
		path,
		audio.Recording{Rate: 16000, Channels: [][]float32{noise(48000, "take")}},
		"",
	); err != nil {
		b.Fatal(err)
	}
	kept := make([]pipeline.Acquired, 1000) // as a run keeps them, which also spaces the collections out
	for i := 0; b.Loop(); i++ {
		recording, err := audio.Read(path, nil)
		if err != nil {
			b.Fatal(err)
		}
		cuts, err := acquire(recording, fronts)
		if err != nil {
			b.Fatal(err)
		}
		kept[i%len(kept)].Features = cuts[0].Features
	}
	b.ReportMetric(float64(b.N*kept[0].Features.Frames)/b.Elapsed().Seconds(), "frames/s")
}
