package feature_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"earmark/harness/audio"
	"earmark/harness/feature"
	_ "earmark/harness/internal/base/testenv"
	"earmark/harness/internal/kernel/kerneltest"
)

func scaled(s audio.Signal, gain func(i int) float64) audio.Signal {
	samples := make([]float32, len(s.Samples))
	for i, x := range s.Samples {
		samples[i] = x * float32(gain(i))
	}
	return audio.Signal{Rate: s.Rate, Samples: samples}
}

func signalOf(rate, n int, sample func(i int) float64) audio.Signal {
	return scaled(audio.Signal{Rate: rate, Samples: slices.Repeat([]float32{1}, n)}, sample)
}

func column(m feature.Matrix, j int) (values []float64) {
	for _, x := range m.Column(j) {
		values = append(values, float64(x))
	}
	return values
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		keys                   string
		samples, frames, width int
	}{
		{"htk", 16000, 98, 39}, {"htk", 800, 3, 39}, {"htk", 400, 1, 39}, {"htk", 399, 0, 39}, {"htk", 0, 0, 39},
		{"htk, scale: linear", 16000, 98, 39},
		{"htk, frame: 512 samples, hop: 50%, cepstra: 0, deltas: 0", 1024, 3, 27},
		{"htk, frame: whole", 16000, 1, 39},
		{"skullconduct", 16000, 1, 24}, {"skullconduct", 20, 0, 24}, {"skullconduct", 0, 0, 24},
		{"skullconduct, frame: 25ms", 16000, 98, 24},
		{"librosa", 16000, 32, 20}, {"librosa", 0, 0, 20},
		{"bands", 16000, 1, 48}, {"bands", 639, 0, 48},
		{"bands, filters: 400, fft: 4096", 16000, 1, 400},
	} {
		m := extract(c.keys, noise(16000, c.samples))
		if m.Frames != c.frames || m.Width != c.width || len(m.Data) != c.frames*c.width {
			t.Errorf("%+v: %d frames of %d", c, m.Frames, m.Width)
		}
	}
}

func TestOnlyZerosFailToAcquire(t *testing.T) {
	late := noise(16000, 8000)
	clear(late.Samples[:4000])
	for _, name := range []string{"skullconduct", "htk", "librosa", "bands"} {
		got := must(preset(name).ForRate(16000))(late.Samples, []int{4000, 8000})
		if got[0].Frames != 0 || got[1].Frames == 0 {
			t.Errorf("%s: %d frames of zeros, %d of zeros and then sound", name, got[0].Frames, got[1].Frames)
		}
		if extract(name, scaled(late, func(int) float64 { return 1e-6 })).Frames == 0 {
			t.Errorf("%s: a quiet take has no frames", name)
		}
		if extract(name, scaled(late, func(int) float64 { return 1e30 })).Frames != 0 {
			t.Errorf("%s: an overflow has frames", name)
		}
	}
}

func TestRefusalsNameTheRemedy(t *testing.T) {
	for keys, want := range map[string]string{
		"htk, frame: 10ms, fft: 512, filters: 80": "cover no bin of an FFT of 512 at 44100 Hz; set fft: 1024",
		"htk, low: 100, high: 100.001":            "widen the range",
		"htk, fft: 512":                           "has 1102 samples at 44100 Hz; leave it out, or use 2048",
		"htk, fft: 3000":                          "use 4096",
		"htk, frame: 25":                          "with its unit",
		"htk, frame: -1ms":                        "not above zero",
		"htk, frame: 9999h":                       "far too long",
		"htk, frame: 50%":                         "cannot be a share",
		"htk, frame: 10s":                         "or whole",
		"htk, hop: 1 sample":                      "choose from 12 to",
		"htk, hop: whole":                         "set frame: whole",
		"htk, high: 30000":                        "above the 22050 Hz",
		"htk, low: 22050":                         "not below the 22050 Hz",
		"htk, low: 300, high: 200":                "not above low",
		"htk, filters: 12":                        "at most 11 cepstra",
		"htk, normalise: mean, pool: mean":        "leave out one of the two",
		"librosa, subtract_level: true":           "set energy: none",
		"skullconduct, fft: 2048":                 "leave it out",
		"skullconduct, normalise: mean":           "set frame to a time",
		"skullconduct, delta_axis: time":          "use coefficients",
		"bands, drop_quiet: 30":                   "set average: false",
	} {
		settings, err := readSettings(keys)
		if err == nil {
			_, err = settings.Preset.Value.(feature.Preset).ForRate(44100)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}

func drawKeys(t *rapid.T) string {
	keys := rapid.SampledFrom([]string{"skullconduct", "htk", "librosa", "bands"}).Draw(t, "preset")
	for key := range strings.SplitSeq("frame: whole|20ms|301 samples, hop: 50%|77 samples|100ms, align: "+
		"start|fft|centre, remove_dc: true, "+
		"preemphasis: 0.9, window: none|blackman, spectrum: power|magnitude, filters: 20|40, scale: "+
		"erb|linear|slaney, low: 0|300, "+
		"average: true|false, dynamic_range: 20, cepstra: 0|5, energy: none|c0|log|normalised, deltas: 1|3, "+
		"delta_axis: coefficients, "+
		"drop_quiet: 10, normalise: mean|mean-sd", ", ") {
		name, values, _ := strings.Cut(key, ": ")
		if rapid.IntRange(0, 3).Draw(t, "set "+name) == 3 {
			keys += ", " + name + ": " + rapid.SampledFrom(strings.Split(values, "|")).Draw(t, name)
		}
	}
	return keys
}

func TestEachLengthIsAsIfAlone(t *testing.T) {
	take := recording("clicks")
	original := slices.Clone(take.Samples)
	kerneltest.EachPath(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			settings, err := readSettings(drawKeys(t))
			if err != nil {
				t.Skip(err)
			}
			extract, err := settings.Preset.Value.(feature.Preset).ForRate(take.Rate)
			if err != nil {
				t.Skip(err)
			}
			lengths := append(rapid.SliceOfN(rapid.IntRange(0, len(original)), 0, 3).Draw(t, "lengths"), 5000)
			together := extract(take.Samples, lengths)
			for i, n := range lengths {
				if alone := extract(slices.Clone(original[:n]), []int{n})[0]; !reflect.DeepEqual(together[i], alone) {
					t.Fatalf("%d samples give other features alone", n)
				}
			}
			if together[len(lengths)-1].Frames == 0 || !slices.Equal(take.Samples, original) {
				t.Fatal("no frames, or changed samples")
			}
		})
	})
}

// The two take different ways through the code.
func TestWholeSignalIsOneLongFrame(t *testing.T) {
	take := recording("chirp")
	take.Samples = take.Samples[:8192]
	for _, keys := range []string{
		"htk, energy: log, remove_dc: true, deltas: 0, lifter: 0",
		"librosa, align: start, low: 100, high: 5000, scale: erb, window: blackman, dynamic_range: 30, log: natural",
	} {
		checkRows(t, extract(keys+", frame: whole", take), rowsOf(extract(keys+", frame: 8192 samples", take)), 1e-3)
	}
}

// The energy of three frames grows by a factor of e each time, so its logarithm is 0 1 2.
func TestDeltasOfThreeFrames(t *testing.T) {
	take := signalOf(16000, 1200, func(i int) float64 { return math.Exp(float64(i/400)/2) / 20 })
	m := extract("skullconduct, frame: 25ms, hop: 25ms, energy: log", take)
	if energy := column(m, 0); !floats.EqualApprox(energy, []float64{0, 1, 2}, 1e-5) {
		t.Errorf("energy %v", energy)
	}
	if deltas := column(m, 13); !floats.EqualApprox(deltas, []float64{0.5, 0.6, 0.5}, 1e-5) {
		t.Errorf("deltas %v", deltas)
	}
}

func TestDeltasAlongCoefficientsStayWithinTheirFrame(t *testing.T) {
	const keys = "skullconduct, delta_axis: coefficients, frame: 25ms"
	take := recording("chirp")
	all := rowsOf(extract(keys, take))
	take.Samples = take.Samples[5*160:][:400]
	checkRows(t, extract(keys, take), all[5:6], 1e-5)
}

// Each tone lies at the peak of the middle one of three filters from 1 to 7 kHz.
func TestScalesPlaceTheFilters(t *testing.T) {
	for scale, hz := range map[string]float64{
		"linear": 4000, "mel": math.Sqrt(1700*7700) - 700,
		"slaney": math.Sqrt(1000 * 7000), "erb": math.Sqrt(1228.8*7228.8) - 228.8,
	} {
		tone := signalOf(16000, 16000, func(i int) float64 { return math.Sin(2 * math.Pi * hz * float64(i) / 16000) })
		bands := extract("bands, frame: whole, low: 1000, high: 7000, filters: 3, log: decibels, scale: "+scale,
			tone).Data
		if bands[1]-max(bands[0], bands[2]) < 30 {
			t.Errorf("%s: %v dB", scale, bands)
		}
	}
}

func TestSubtractingTheLevelErasesGain(t *testing.T) {
	take := recording("noise44k")
	quiet := scaled(take, func(int) float64 { return 0.003 })
	checkRows(t, extract("bands", quiet), rowsOf(extract("bands", take)), 1e-4)
}

func TestQuietFramesAreDroppedAfterDeltas(t *testing.T) {
	take := scaled(noise(16000, 4000), func(i int) float64 { return []float64{1, 0.01, 0.1}[i/400%3] })
	all := rowsOf(extract("htk, hop: 25ms", take))
	checkRows(t, extract("htk, hop: 25ms, drop_quiet: 30", take),
		[][]float64{all[0], all[2], all[3], all[5], all[6], all[8], all[9]}, 0)
}

func TestNormalise(t *testing.T) {
	take := recording("clicks")
	plain, centred, standard := extract("htk", take), extract("htk, normalise: mean",
		take), extract("htk, normalise: mean-sd", take)
	for j := range plain.Width {
		want := column(plain, j)
		mean, sd := stat.PopMeanStdDev(want, nil)
		floats.AddConst(-mean, want)
		if !floats.EqualApprox(column(centred, j), want, 1e-4) ||
			!floats.EqualApprox(column(standard, j), floats.ScaleTo(want, 1/sd, want), 1e-4) {
			t.Errorf("column %d", j)
		}
	}
	take.Samples = take.Samples[:400]
	checkRows(t, extract("htk, normalise: mean-sd", take), [][]float64{make([]float64, 39)}, 0)
}

func TestPooled(t *testing.T) {
	m := feature.Matrix{Frames: 2, Width: 2, Data: []float32{1, 5, 7, 7}}
	for pool, want := range map[string]feature.Matrix{
		"none": m, "mean": feature.Vector([]float32{3, 7}), "mean-sd": feature.Vector([]float32{3, 7, 2, 0}),
	} {
		settings := feature.Settings{Pool: pool}
		if got := settings.Pooled(m); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", pool, got, want)
		}
		if got := settings.Pooled(feature.Matrix{Width: 2}); got.Frames != 0 {
			t.Errorf("%s: %d frames of none", pool, got.Frames)
		}
	}
}

func TestNames(t *testing.T) {
	for keys, want := range map[string]string{
		"htk, cepstra: 1":     "c1 energy d_c1 d_energy dd_c1 dd_energy",
		"librosa, cepstra: 2": "c0 c1 c2",
		"bands, filters: 2":   "band1 band2",
	} {
		if got := feature.Names(preset(keys), len(strings.Fields(want))); strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", keys, got, want)
		}
	}
	if got := feature.Names(nil, 2); !slices.Equal(got, []string{"f1", "f2"}) {
		t.Errorf("got %v", got)
	}
}

func FuzzSpan(f *testing.F) {
	for _, text := range []string{"whole", "25ms", "2048 samples", "12.5%", "nan%", "0s"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var span, again feature.Span
		if span.UnmarshalText(text) != nil {
			return
		}
		if err := again.UnmarshalText(must(span.MarshalText())); err != nil || again != span {
			t.Errorf("%q became %v, then %v: %v", text, span, again, err)
		}
	})
}
