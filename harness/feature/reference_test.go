package feature_test

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/kernel/kerneltest"
	"earmark/harness/setting"
)

const reference = "../testdata/reference/"

var recordings = []string{"chirp", "clicks", "silence", "noise44k"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func recording(name string) audio.Signal {
	r := must(audio.Read(reference+"wav/"+name+".wav", nil))
	return audio.Signal{Rate: r.Rate, Samples: r.Channels[0]}
}

func noise(rate, n int) audio.Signal {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]float32, n)
	for i := range samples {
		samples[i] = float32(0.1 * random.NormFloat64())
	}
	return audio.Signal{Rate: rate, Samples: samples}
}

func readSettings(keys string) (*feature.Settings, error) {
	return setting.Read[feature.Settings]("{preset: "+keys+"}", setting.Source{})
}

// preset reads a preset's name and overrides, as in "htk, filters: 40".
func preset(keys string) feature.Preset {
	return must(readSettings(keys)).Preset.Value.(feature.Preset)
}

func extract(keys string, s audio.Signal) feature.Matrix {
	return must(preset(keys).ForRate(s.Rate))(s.Samples, []int{len(s.Samples)})[0]
}

func readTable(path string) (rows [][]float64) {
	file := must(os.Open(path))
	defer func() { _ = file.Close() }()
	records := must(csv.NewReader(file).ReadAll())
	for _, record := range records[1:] {
		var row []float64
		for _, cell := range record {
			row = append(row, must(strconv.ParseFloat(cell, 64)))
		}
		rows = append(rows, row)
	}
	return rows
}

func rowsOf(m feature.Matrix) [][]float64 {
	rows := make([][]float64, m.Frames)
	for frame := range rows {
		for i := range m.Width {
			rows[frame] = append(rows[frame], float64(m.At(frame, i)))
		}
	}
	return rows
}

func checkRows(t *testing.T, got feature.Matrix, want [][]float64, tolerance float64) {
	t.Helper()
	if got.Frames != len(want) || got.Width != len(want[0]) {
		t.Fatalf("got %d frames of %d, want %d of %d", got.Frames, got.Width, len(want), len(want[0]))
	}
	worst := 0.0
	for frame, row := range want {
		for i, x := range row {
			miss := math.Abs(float64(got.At(frame, i)) - x)
			if !(miss <= tolerance) {
				t.Fatalf("frame %d, value %d: got %g, want %g", frame, i, got.At(frame, i), x)
			}
			worst = max(worst, miss)
		}
	}
	t.Logf("largest error %.2g", worst)
}

const librosa25ms = "librosa, frame: 25ms, hop: 10ms, window: hamming, align: fft, filters: 26, scale: mel, " +
	"filter_gain: height, cepstra: 12"

func TestMFCCsMatchHTKAndLibrosa(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, c := range []struct{ tool, kind, keys string }{
			{"htk", "MFCC_E_D_A", "htk"},
			{"htk", "MFCC_0_D_A", "htk, energy: c0, spectrum: power"},
			{"librosa", "mfcc_default", "librosa"},
			{"librosa", "mfcc_25ms", librosa25ms},
		} {
			for _, name := range recordings {
				t.Run(name+"."+c.kind, func(t *testing.T) {
					want := readTable(reference + c.tool + "/" + name + "." + c.kind + ".csv")
					checkRows(t, extract(c.keys, recording(name)), want, 1e-3)
				})
			}
		}
	})
}

func TestVectorsMatchSciPy(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		take := recording("noise44k")
		cuts := readTable("testdata/skullconduct.csv")
		for _, row := range cuts {
			cut := audio.Signal{Rate: take.Rate, Samples: take.Samples[:int(row[0])]}
			checkRows(t, extract("skullconduct", cut), [][]float64{row[1:]}, 1e-4)
		}
		want := readTable("testdata/bands.csv")
		checkRows(t, extract("bands, high: 20000", take), want, 1e-4)
	})
}

func TestDeltasMatchLibrosa(t *testing.T) {
	for _, name := range recordings {
		statics := readTable(reference + "librosa/" + name + ".mfcc_25ms.csv")
		deltas := readTable(reference + "librosa/" + name + ".delta.csv")
		var narrow, wide [][]float64
		for frame, row := range statics {
			narrow = append(narrow, slices.Concat(row, deltas[frame][26:]))
			wide = append(wide, slices.Concat(row, deltas[frame][:13]))
		}
		checkRows(t, extract(librosa25ms+", deltas: 1", recording(name)), narrow, 1e-3)
		// With 9 frames, librosa treats the 4 at either end in another way.
		got := extract(librosa25ms+", deltas: 1, delta_window: 4", recording(name))
		copy(wide[:4], rowsOf(got))
		copy(wide[len(wide)-4:], rowsOf(got)[len(wide)-4:])
		checkRows(t, got, wide, 1e-3)
	}
}

// SciPy works in float64. In float32, a bin's error is relative to the highest bin.
func TestWelchMatchesSciPy(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, name := range recordings {
			want := readTable(reference + "welch/" + name + ".csv")
			hz, density := feature.Welch(recording(name), 2*(len(want)-1))
			if len(hz) != len(want) {
				t.Fatalf("%s: %d bins, want %d", name, len(hz), len(want))
			}
			worst := 0.0
			for bin, row := range want {
				miss := math.Abs(density[bin]/row[1] - 1)
				if math.Abs(hz[bin]-row[0]) > 1e-6 || !(miss < 1e-5) {
					t.Errorf("%s: got %g at %g Hz, want %v", name, density[bin], hz[bin], row)
				}
				worst = max(worst, miss)
			}
			t.Logf("%s: largest relative error %.2g", name, worst)
		}
	})
}

// By Parseval's theorem, the density of white noise sums to its variance.
func TestWelchOfAnyLength(t *testing.T) {
	for _, c := range []struct {
		samples, segment int
		variance, within float64
	}{{200_000, 512, 0.01, 0.02}, {200_000, 441, 0.01, 0.02}, {1500, 2048, 0.01, 0.2}, {1, 512, 0, 0}, {0, 512, 0, 0}} {
		hz, density := feature.Welch(noise(8000, c.samples), c.segment)
		if got := floats.Sum(density) * hz[1]; !(math.Abs(got-c.variance) <= c.within*c.variance) ||
			hz[len(hz)-1] != 4000 {
			t.Errorf("%+v: a power of %g up to %g Hz", c, got, hz[len(hz)-1])
		}
	}
}
