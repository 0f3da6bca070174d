package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/internal/engine/cache"
)

// writeNoise writes a quarter of a second, which the seed decides.
func writeNoise(t *testing.T, path string, seed int) {
	t.Helper()
	random, samples := rand.New(rand.NewPCG(uint64(seed), 1)), make([]float32, 2000)
	for i := range samples {
		samples[i] = float32(0.1 * random.NormFloat64())
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, audio.WriteFloatWAV(path, audio.Recording{Rate: 8000, Channels: [][]float32{samples}}, ""))
}

// recorded writes one take in each of two users' two sessions. Unlike simulated takes, they ignore the seed.
func recorded(t *testing.T) (dir string, cached Options) {
	t.Helper()
	dir = t.TempDir()
	for seed, take := range []string{"a/1/1.wav", "a/2/1.wav", "b/1/1.wav", "b/2/1.wav"} {
		writeNoise(t, filepath.Join(dir, take), seed)
	}
	store, err := cache.OpenWork(t.TempDir())
	must(t, err)
	return dir, Options{Cache: store}
}

func TestAnotherSeedAddsOtherNoiseDespiteTheCache(t *testing.T) {
	dir, cached := recorded(t)
	text := fmt.Sprintf("dataset: {path: %q}\naudio: {bad_takes: keep, noise: {snr: 0}}\n", dir) + bands + first
	one, two := scoresOf(t, text+"seed: 1", cached), scoresOf(t, text+"seed: 2", cached)
	if want := scoresOf(t, text+"seed: 2", Options{}); floats.Same(one, two) || !floats.Same(two, want) {
		t.Errorf("got %v and then %v, want %v", one, two, want)
	}
}

func TestTheKeyOfScoresCoversTheProbe(t *testing.T) {
	dir, _ := recorded(t)
	probe := filepath.Join(t.TempDir(), "probe.wav")
	keyWith := func(seed int) cache.Key {
		writeNoise(t, probe, seed)
		return keyOf(t, fmt.Sprintf("dataset: {path: %q, probe: %q}\n", dir, probe)+first+
			"system: {features: {preset: response}, classifier: {type: knn}}")
	}
	if a, b, again := keyWith(0), keyWith(1), keyWith(0); a == b || a != again {
		t.Errorf("got %v, %v and %v", a, b, again)
	}
}

func TestATakeThatBecomesACopyLeaksDespiteTheCache(t *testing.T) {
	dir, cached := recorded(t)
	text := fmt.Sprintf("dataset: {path: %q}\naudio: {bad_takes: keep}\n", dir) + bands + first
	scoresOf(t, text, cached)
	writeNoise(t, filepath.Join(dir, "a/2/1.wav"), 0)
	if _, err := planOf(t, text).Observe(t.Context(), cached); !strings.Contains(fmt.Sprint(err), "same samples") {
		t.Errorf("got %v, want a leak", err)
	}
}

// Added noise follows a take's labels.
func TestARenamedTakeGetsItsOwnNoiseDespiteTheCache(t *testing.T) {
	dir, cached := recorded(t)
	text := fmt.Sprintf("dataset: {path: %q}\naudio: {bad_takes: keep, noise: {snr: 0}}\n", dir) + bands + first
	scoresOf(t, text, cached)
	must(t, os.Rename(filepath.Join(dir, "a/2/1.wav"), filepath.Join(dir, "a/2/2.wav")))
	if got, want := scoresOf(t, text, cached), scoresOf(t, text, Options{}); !floats.Same(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheKeyOfScoresCoversWhomTheTestsClaimToBe(t *testing.T) {
	const split = timings + knn + "protocol: {train: [1], test: [%d], impostors: {sessions: [%d]}}"
	if keyOf(t, fmt.Sprintf(split, 2, 3)) == keyOf(t, fmt.Sprintf(split, 3, 2)) {
		t.Error("genuine tests and impostors change places under one key")
	}
}
