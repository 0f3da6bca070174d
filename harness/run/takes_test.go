package run_test

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/engine"
)

func TestLeadingSilenceIsWarnedOfAndOnsetSkipsIt(t *testing.T) {
	plain := writeSounds(t, voice)
	late := writeSounds(t, func(user int, random *rand.Rand) []float32 {
		return append(make([]float32, rate/2), voice(user, random)...)
	})
	const cut = onSound + "audio: {length: 500ms}"
	if found := evaluate(t, late, cut); !warned(found, "start: onset") {
		t.Errorf("warnings: %q", found.Warnings)
	}
	skipped := evaluate(t, late, cut, "audio.start=onset")
	if len(skipped.Warnings) > 0 || scoresOf(skipped.Points[0]) != scoresOf(evaluate(t, plain, cut).Points[0]) {
		t.Errorf("the silence changed the scores; warnings: %q", skipped.Warnings)
	}
}

func TestShortTakesAreCounted(t *testing.T) {
	dir := writeSounds(t, voice)
	writeSound(t, dir, "u1/1/1.wav", rate, readSound(t, dir, "u1/1/1.wav")[:rate/4])
	found := evaluate(t, dir, onSound+"sweep: {audio.length: [200ms, 500ms]}")
	if !warned(found, "(too short)") || !warned(found, "1 of 24 takes are shorter") || !warned(found, "u1/1/1.wav") ||
		!warned(found, "audio.length=500ms") || warned(found, "200ms") {
		t.Errorf("warnings: %q", found.Warnings)
	}
}

func TestFailuresStayInTheDenominator(t *testing.T) {
	dir := writeSounds(t, voice)
	for _, name := range []string{"u0/2/1.wav", "u3/1/1.wav", "u3/1/2.wav", "u3/1/3.wav"} {
		writeSound(t, dir, name, rate, make([]float32, rate/2))
	}
	writeSound(t, dir, "u1/2/1.wav", rate, scaled(readSound(t, dir, "u1/2/1.wav"), 0.01)) // merely quiet
	point := evaluate(t, dir, onSound+"protocol: {train: [1]}").Points[0]
	// Of 12 tests, one is zeros and three are of the user who could not enrol.
	if got := value(
		t,
		point,
		"accuracy",
	); math.Abs(got-8.0/12) > 1e-12 || len(point.NotAcquired) != 4 ||
		!slices.Equal(point.NotEnrolled, []string{"u3 (train 1)"}) {
		t.Errorf("accuracy %v; not acquired %v; not enrolled %v", got, point.NotAcquired, point.NotEnrolled)
	}
}

func TestAUserWhoIsLeftWithNoSpreadFailsToEnrol(t *testing.T) {
	dir := writeSounds(t, voice)
	for _, name := range []string{"u3/1/1.wav", "u3/1/2.wav"} {
		writeSound(t, dir, name, rate, make([]float32, rate/2))
	}
	const yaml = `dataset: {path: .}
protocol: {train: [1]}
system: {features: {preset: bands}}
sweep:
  system.classifier:
    nearest: {type: knn}
    one-class: {type: one-class-svm}
    scaled: {type: template, scale: mad}
    centre: {type: template, distance: mahalanobis}
    neighbour: {type: knn, distance: mahalanobis}`
	for i, point := range evaluate(t, dir, yaml).Points {
		needsSpread, hasNoScore := i > 0, math.IsInf(point.Scores.Tables[0].Row(0)[3], -1)
		if hasNoScore != needsSpread || slices.Equal(point.NotEnrolled, []string{"u3 (train 1)"}) != needsSpread {
			t.Errorf("%v: not enrolled %v; scores %v", point.Values, point.NotEnrolled, point.Scores.Tables[0].Row(0))
		}
	}
}

func TestAMissingSessionIsListed(t *testing.T) {
	dir := writeSounds(t, voice)
	must(t, os.RemoveAll(filepath.Join(dir, "u2", "2")))
	found := evaluate(t, dir, onSound)
	if !slices.Equal(found.Points[0].Absent, []string{"u2 (train 1)", "u2 (train 2)"}) ||
		!warned(found, "u2 (train 1)") {
		t.Errorf("absent %q, warnings %q", found.Points[0].Absent, found.Warnings)
	}
}

func TestMixedRatesNeedARate(t *testing.T) {
	dir := writeSounds(t, voice)
	writeSound(t, dir, "u0/1/1.wav", 2*rate, readSound(t, dir, "u0/1/1.wav"))
	wantError(t, dir, onSound, "u0/1/1.wav is at 16000 Hz", "audio.rate")
	evaluate(t, dir, onSound+"audio: {rate: 8000}")
}

func TestAUserWithARecorderOfTheirOwnIsWarnedOf(t *testing.T) {
	dir := writeSounds(t, voice)
	names, _ := fs.Glob(os.DirFS(dir), "u2/*/*.wav")
	for i, name := range names {
		writeSound(t, dir, name, 2*rate, readSound(t, dir, name))
		found := evaluate(t, dir, onSound+"audio: {rate: 8000}")
		mostly := 4*(i+1) >= 3*len(names)
		if warned(found, "the rate alone would tell users apart (u0: 8000 Hz; u2: 16000 Hz)") != mostly {
			t.Errorf("with %d takes at another rate: %q", i+1, found.Warnings)
		}
	}
}

func TestUnsuitableFeaturesAreRefusedByThePlan(t *testing.T) {
	_, err := engine.NewPlan(
		t.Context(),
		parse(t, writeSounds(t, voice), onSound, "system.features={preset: htk, filters: 200}"),
	)
	if want := "--set system.features={preset: htk, filters: 200}: system.features"; err == nil ||
		!strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestFramesForAClassifierOfVectorsAreRefusedByThePlan(t *testing.T) {
	_, err := engine.NewPlan(
		t.Context(),
		parse(t, writeSounds(t, voice), onSound, "system={features: {preset: htk}, classifier: {type: template}}"),
	)
	if err == nil || !strings.Contains(err.Error(), "pool: mean") {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatVanishesMidRunIsNamed(t *testing.T) {
	dir := writeSounds(t, voice)
	_, err := try(t.Context(), parse(t, dir, onSound), engine.Options{Progress: func(stage string, _, _ int) {
		if stage == "features" {
			_ = os.Remove(filepath.Join(dir, "u3", "2", "3.wav"))
		}
	}})
	if err == nil || !strings.Contains(err.Error(), filepath.Join("u3", "2", "3.wav")) {
		t.Errorf("got %v", err)
	}
}

func TestNoiseReachesTheTestsAlone(t *testing.T) {
	found := evaluate(t, writeSounds(t, voice), onSound+"sweep: {test_audio.noise.snr: [60, -30]}")
	if quiet, loud := value(
		t,
		found.Points[0],
		"accuracy",
	), value(
		t,
		found.Points[1],
		"accuracy",
	); quiet != 1 ||
		loud > 0.6 {
		t.Errorf("accuracy %v in faint noise and %v in loud", quiet, loud)
	}
}

func writeNPY(t *testing.T, path string, values ...float32) {
	t.Helper()
	header := fmt.Sprintf(
		"%-117s\n",
		fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d,), }", len(values)),
	)
	content, err := binary.Append(append([]byte("\x93NUMPY\x01\x00\x76\x00"), header...), binary.LittleEndian, values)
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, content, 0o666))
}

func TestFeaturesFromFiles(t *testing.T) {
	dir, embeddings := writeSounds(t, voice), t.TempDir()
	for i := range 24 {
		writeNPY(t, filepath.Join(embeddings, fmt.Sprintf("u%d/%d/%d.npy", i/6, i/3%2+1, i%3+1)), float32(i/6*100+i), 1)
	}
	yaml := onSound + fmt.Sprintf(
		"audio: {length: 100ms}\nprotocol: {train: [1]}\nsweep: {system.features: {mine: {files: '%s/{path}.npy'}}}",
		embeddings,
	)
	found := evaluate(t, dir, yaml)
	// The first test is 3; the nearest training takes of the four users are 2, 106, 212 and 318.
	if got := found.Points[0].Scores.Tables[0].Row(
		0,
	); !slices.Equal(got, []float64{-1, -103, -209, -315}) ||
		!warned(found, "did not apply") {
		t.Errorf("scores %v, warnings %q", got, found.Warnings)
	}
	odd := filepath.Join(embeddings, "u0", "1", "1.npy")
	writeNPY(t, odd, 1, 2, 3)
	wantError(t, dir, yaml, odd+" has 3")
	writeNPY(t, odd, 1, float32(math.NaN()))
	wantError(t, dir, yaml, odd)
	must(t, os.Remove(odd))
	wantError(t, dir, yaml, odd)
}
