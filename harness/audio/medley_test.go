package audio_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"

	"earmark/harness/audio"
	"earmark/harness/setting"
)

func TestNoiseFromAFolderHoldsEachRecordingAtOneLevel(t *testing.T) {
	folder := t.TempDir()
	noise := audio.Noise{File: setting.Path(folder)}
	if err := os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := noise.Prepare(); err == nil || !strings.Contains(err.Error(), "holds no recording") {
		t.Errorf("a folder without sound gives the error %v", err)
	}
	for name, tone := range map[string]audio.Signal{ // half a second each
		"2000.wav": {Rate: 8000, Samples: slices.Repeat([]float32{0, 0.5, 0, -0.5}, 1000)},
		"4000.wav": {Rate: 16000, Samples: slices.Repeat([]float32{0, 0.01, 0, -0.01}, 2000)},
	} {
		recording := audio.Recording{Rate: tone.Rate, Channels: [][]float32{tone.Samples}}
		if err := audio.WriteWAV(filepath.Join(folder, name), recording, ""); err != nil {
			t.Fatal(err)
		}
	}
	spectrum := fourier.NewFFT(16000).Coefficients(nil, addedNoise(t, noise, 16000, 16000))
	ratio := spectrum[2000] / spectrum[4000]
	if size := math.Hypot(real(ratio), imag(ratio)); !(math.Abs(size-1) < 0.05) {
		t.Errorf("one tone is %v times as strong as the other", size)
	}
}
