package feature_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"earmark/harness/feature"
	"earmark/harness/setting"
)

func joined(sets string) *feature.Settings {
	return must(setting.Read[feature.Settings]("{join: "+sets+"}", setting.Source{}))
}

func TestSharedSpectraChangeNoFeature(t *testing.T) {
	take, lengths := recording("clicks"), []int{5000, 12837}
	sets := joined("[{preset: htk}, {preset: spectral}, {preset: plp}, {preset: skullconduct}, {preset: lpcc}, " +
		"{preset: librosa}, {preset: gfcc}], pool: mean").Sets()
	extract, shared, err := feature.Share(sets, take.Rate)
	if err != nil || slices.Contains(shared, false) {
		t.Fatal(shared, err)
	}
	for s, cuts := range extract(take.Samples, lengths) {
		for i, alone := range must(sets[s].Preset.Value.(feature.Preset).ForRate(take.Rate))(take.Samples, lengths) {
			if alone.Frames == 0 || !slices.Equal(alone.Data, cuts[i].Data) {
				t.Errorf("%s differs in a join", sets[s].Name)
			}
		}
	}
}

func TestJoinedValuesKeepTheirNames(t *testing.T) {
	for sets, want := range map[string]string{
		"[{preset: lpcc, cepstra: 1, deltas: 0}, {input: table}]":            "c1 energy age size",
		"[{preset: lpcc, cepstra: 1, deltas: 0}, {files: x, pool: mean-sd}]": "c1 energy mean_f1 sd_f1",
		"[{files: x, name: mine}, {files: y}]":                               "mine.f1 mine.f2 files.f1 files.f2",
	} {
		var names []string
		take := feature.Matrix{Width: 4, Widths: []int{2, 2}}
		for _, value := range joined(sets).Values(take, []string{"age", "size"}, 16000) {
			names = append(names, value.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s, want %s", sets, got, want)
		}
	}
}

// The values are those of NumPy's mean, std and quantile, and of SciPy's skew and kurtosis.
func TestStatsMatchSciPy(t *testing.T) {
	m := feature.Matrix{Frames: 6, Width: 2, Data: []float32{3, -1, 4, 1, 15, 9, 2, 2, 2, 2, 2, 2}}
	want := [][]float64{{5.16667, 2, 5.36708, 0, 0.74229, 0, -0.722805, 0, 1.5, 2, 3.5, 2, 7.75, 2}}
	checkRows(t, feature.Settings{Pool: "stats"}.Pooled(m), want, 1e-5)
}

func TestQuartilesAreThoseOfTheSortedValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var values []float32
		for _, value := range rapid.SliceOfN(rapid.IntRange(-9, 9), 1, 60).Draw(t, "values") {
			values = append(values, float32(value))
		}
		got := feature.Settings{Pool: "stats"}.Pooled(feature.Matrix{Frames: len(values), Width: 1, Data: values})
		slices.Sort(values)
		for i, quartile := range got.Data[4:] {
			rank := float64((i+1)*(len(values)-1)) / 4
			below, above := values[int(rank)], values[int(math.Ceil(rank))]
			if want := below + float32(rank-math.Floor(rank))*(above-below); quartile != want {
				t.Fatalf("quartile %d is %g, want %g", i+1, quartile, want)
			}
		}
	})
}

// BenchmarkJoin is to be set beside the sum of its four presets in BenchmarkFrames.
func BenchmarkJoin(b *testing.B) {
	take := noise(16000, 48000)
	sets := joined("[{preset: htk}, {preset: plp}, {preset: lpcc}, {preset: gfcc}]").Sets()
	extract, _, err := feature.Share(sets, 16000)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		extract(take.Samples, []int{48000})
	}
}
