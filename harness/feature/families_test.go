package feature_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/kernel/kerneltest"
)

var families = []string{"plp", "lpcc", "gfcc", "spectral"}

func TestPredictionMatchesHTK(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, name := range recordings {
			checkRows(t, extract("plp", recording(name)), readTable(reference+"htk/"+name+".PLP_E_D_A.csv"), 1e-3)
		}
		// On the chirp, HTK's own rounding puts it 0.032 from a float64 version of its rules.
		for name, tolerance := range map[string]float64{"chirp": 0.04, "clicks": 1e-3, "noise44k": 1e-3} {
			want := readTable(reference + "htk/" + name + ".LPCEPSTRA_E_D_A.csv")
			checkRows(t, extract("lpcc", recording(name)), want, tolerance)
		}
	})
}

// A float32 cannot hold thousands of Hz to 1e-4, so the tolerance is relative for values above 1.
func TestSpectralMatchesLibrosa(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, name := range recordings {
			got, want := extract("spectral", recording(name)), readTable(reference+"librosa/"+name+".spectral.csv")
			if got.Frames != len(want) || got.Width != 13 {
				t.Fatalf("%s: got %d frames of %d, want %d of 13", name, got.Frames, got.Width, len(want))
			}
			worst := 0.0
			for frame, row := range want {
				for i, x := range row {
					miss := math.Abs(float64(got.At(frame, i))-x) / max(x, 1)
					if worst = max(worst, miss); !(miss <= 1e-4) {
						t.Errorf("%s, frame %d, value %d: got %g, want %g", name, frame, i, got.At(frame, i), x)
					}
				}
			}
			t.Logf("%s: largest error %.2g", name, worst)
		}
	})
}

// One filter is centred between low and high. A whole number of periods without a window falls in one bin.
func TestGammatoneMatchesSciPy(t *testing.T) {
	const size = 1024
	worst := 0.0
	for column, band := range []string{"low: 0, high: 500", "low: 0, high: 2000", "low: 0, high: 8000"} {
		keys := "gfcc, frame: 1024 samples, window: none, preemphasis: 0, filters: 1, scale: linear, " + band +
			", cepstra: 0, energy: none, deltas: 0"
		for _, row := range readTable(reference + "gammatone/gain_db.csv") {
			hz, want := row[0], row[column+1]
			if want < -40 || math.Mod(hz*size, 16000) != 0 {
				continue
			}
			tone := audio.Signal{Rate: 16000, Samples: make([]float32, size)}
			for i := range tone.Samples {
				tone.Samples[i] = float32(2.0 / size * math.Cos(2*math.Pi*hz*float64(i)/16000))
			}
			got := 30 * math.Log10(float64(extract(keys, tone).Data[0]))
			if worst = max(worst, math.Abs(got-want)); !(math.Abs(got-want) <= 0.1) {
				t.Errorf("%s, at %g Hz: a gain of %.2f dB, want %.2f", band, hz, got, want)
			}
		}
	}
	if t.Logf("largest error %.3f dB", worst); worst == 0 {
		t.Error("nothing was compared")
	}
}

func TestFamiliesGiveEachLengthItsOwnFeatures(t *testing.T) {
	take, lengths := recording("silence"), []int{300, 3000, 5000, 11200}
	for _, name := range families {
		together := must(preset(name).ForRate(take.Rate))(take.Samples, lengths)
		for i, n := range lengths {
			alone := extract(name, audio.Signal{Rate: take.Rate, Samples: take.Samples[:n]})
			if !slices.Equal(alone.Data, together[i].Data) {
				t.Errorf("%s: %d samples give other features in a sweep", name, n)
			}
		}
		// A value that is not finite would leave no frames.
		if whole := together[3]; whole.Frames == 0 || feature.Names(preset(name), whole.Width)[0] == "f1" {
			t.Errorf("%s: %d frames across digital silence, or no names", name, whole.Frames)
		}
	}
}

func TestFamiliesRefuseWhatDoesNotSuitTheRate(t *testing.T) {
	for keys, remedy := range map[string]string{
		"spectral": "set octaves: 5",
		"spectral, octaves: 5, frame: 16 samples, hop: 5ms": "set fft: 64",
		"plp, high: 6000":             "lower it",
		"gfcc, frame: 4ms":            "set fft: ",
		"lpcc, frame: 1ms":            "lengthen frame",
		"lpcc, frame: 32ms, fft: 256": "use 512",
	} {
		if _, err := preset(keys).ForRate(8000); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%s: got %v, want the remedy %q", keys, err, remedy)
		}
	}
}
