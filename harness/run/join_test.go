package run_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
)

// writeEmbeddings gives each take of writeSounds two values of noise, in some unit.
func writeEmbeddings(t *testing.T, dir string, unit float32) {
	t.Helper()
	random := rand.New(rand.NewPCG(5, 5))
	for i := range 24 {
		session := i/3%2 + 1
		values := []float32{unit * random.Float32(), unit * random.Float32()}
		var file strings.Builder
		must(t, feature.WriteHTK(&file, feature.Vector(values), nil, rate))
		name := fmt.Sprintf("u%d-%d-%d.htk", i/6, session, i%3+1)
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(file.String()), 0o666))
	}
}

const withFiles = "dataset: {path: .}\nprotocol: {train: [1]}\nsystem:\n  classifier: {type: knn}\n" +
	"  features: {join: [{files: '{user}-{session}-{take}.htk'}, {preset: lpcc, deltas: 0}], pool: mean}\n"

func TestNoJoinedSetWinsByItsUnits(t *testing.T) {
	dir := writeSounds(t, voice)
	for _, classifier := range []string{"knn", "template", "lda", "logistic"} {
		var scores [][]float64
		for _, unit := range []float32{1.0 / (1 << 20), 1 << 20} {
			writeEmbeddings(t, dir, unit)
			point := evaluate(t, dir, withFiles, "system.classifier.type="+classifier).Points[0]
			scores = append(scores, point.Scores.Tables[0].Scores)
		}
		if !floats.EqualApprox(scores[0], scores[1], 1e-4) {
			t.Errorf("%s: the unit of one set changes the scores", classifier)
		}
	}
}

func TestTheScalesOfAJoinAreNotLearntFromTests(t *testing.T) {
	dir := writeSounds(t, voice)
	writeEmbeddings(t, dir, 1)
	before := evaluate(t, dir, withFiles).Points[0].Scores.Tables[0]
	var outlier strings.Builder
	must(t, feature.WriteHTK(&outlier, feature.Vector([]float32{1e4, 1e4}), nil, rate))
	must(t, os.WriteFile(filepath.Join(dir, "u3-2-3.htk"), []byte(outlier.String()), 0o666))
	after := evaluate(t, dir, withFiles).Points[0].Scores.Tables[0]
	for test := range after.Tests {
		if floats.Equal(before.Row(test), after.Row(test)) == (test == len(after.Tests)-1) {
			t.Errorf("test %d: only the last test's own scores may change, and they must", test)
		}
	}
}

func TestAChangedFileOfAJoinIsNotTakenFromTheCache(t *testing.T) {
	dir := writeSounds(t, voice)
	store, err := cache.OpenWork(t.TempDir())
	must(t, err)
	for _, unit := range []float32{1, 0} {
		writeEmbeddings(t, dir, unit)
		cached, err := try(t.Context(), parse(t, dir, withFiles), engine.Options{Cache: store})
		must(t, err)
		if scoresOf(cached.Points[0]) != scoresOf(evaluate(t, dir, withFiles).Points[0]) {
			t.Errorf("with a unit of %g, the cache changes the scores", unit)
		}
	}
}

func TestFramesThatDoNotLineUpNamePool(t *testing.T) {
	dir := writeSounds(t, voice)
	writeEmbeddings(t, dir, 1)
	for _, other := range []string{
		"{preset: librosa}", "{preset: plp, frame: 26ms}", "{preset: plp, drop_quiet: 90}", "{preset: bands}",
		"{files: '{user}-{session}-{take}.htk'}",
	} {
		wantError(t, dir, "dataset: {path: .}\nsystem: {classifier: {type: knn}, features: {join: [{preset: htk}, "+
			other+"]}}\n", "do not line up", "pool")
	}
}
