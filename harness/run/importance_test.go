package run_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/study"
)

var telling = []string{"x04", "x17", "x29"}

// writeThreeOfThirty gives 20 users 2 sessions of 10 takes. Only the telling columns depend on the user.
func writeThreeOfThirty(t *testing.T, seed uint64) (dir string) {
	t.Helper()
	random, text := rand.New(rand.NewPCG(seed, 1)), []byte("user,session,take")
	var names []string
	for column := range 30 {
		names = append(names, fmt.Sprintf("x%02d", column))
	}
	text = fmt.Appendf(text, ",%s\n", strings.Join(names, ","))
	for user := range 20 {
		centre := map[string]float64{}
		for _, name := range telling {
			centre[name] = 3 * random.NormFloat64()
		}
		for take := range 20 {
			text = fmt.Appendf(text, "u%d,%d,%d", user, take/10+1, take%10+1)
			for _, name := range names {
				text = fmt.Appendf(text, ",%.4f", centre[name]+random.NormFloat64())
			}
			text = append(text, '\n')
		}
	}
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "table.csv"), text, 0o666))
	return dir
}

const withImportance = onTable + "metrics: {importance: true}\n"

func TestImportanceFindsTheThreeFeaturesThatTellUsersApart(t *testing.T) {
	const tables = 2
	for _, setUp := range [][]string{
		{"system.classifier.type=lda", "metrics.headline=accuracy"},
		{"system.classifier.type=knn", "metrics.headline=eer"},
	} {
		covered := 0
		for seed := range uint64(tables) {
			all := evaluate(t, writeThreeOfThirty(t, seed), withImportance, setUp...).Points[0].Importance
			for rank, i := range all {
				if slices.Contains(telling, i.Name) != (rank < 3) || rank < 3 && i.Loss.Low <= 0 {
					t.Errorf("%v, table %d: %s is number %d, with %+v", setUp, seed, i.Name, rank+1, i.Loss)
				}
				if rank >= 3 && i.Loss.Low <= 0 && i.Loss.High >= 0 {
					covered++
				}
			}
		}
		t.Logf("%v: %d of %d intervals include zero", setUp, covered, 27*tables)
		if covered < 27*tables*9/10 {
			t.Errorf("%v: too few", setUp)
		}
	}
}

func TestImportanceChangesNoScoreAndComesFromTheCache(t *testing.T) {
	dir := writeThreeOfThirty(t, 1)
	store, err := cache.OpenWork(t.TempDir())
	must(t, err)
	var runs []study.Point
	for _, yaml := range []string{onTable, withImportance, withImportance} {
		found, err := try(t.Context(), parse(t, dir, yaml), engine.Options{Cache: store})
		must(t, err)
		runs = append(runs, found.Points[0])
	}
	uncached := evaluate(t, dir, withImportance).Points[0]
	for _, run := range runs[1:] {
		if scoresOf(run) != scoresOf(runs[0]) || !slices.Equal(run.Importance, uncached.Importance) {
			t.Error("the cache or the shuffles changed a result")
		}
	}
}

func TestImportanceOfFusedSystemsNamesThem(t *testing.T) {
	const fused = "dataset: {path: table.csv}\nmetrics: {importance: true}\n" +
		"system: {fuse: {a: {classifier: {type: lda}}, b: {classifier: {type: knn}}}}\n"
	all := evaluate(t, writeThreeOfThirty(t, 1), fused).Points[0].Importance
	if _, name, _ := strings.Cut(all[0].Name, ": "); len(all) != 60 || !slices.Contains(telling, name) {
		t.Errorf("got %d, and first %s", len(all), all[0].Name)
	}
	wantError(t, writeSounds(t, voice), "dataset: {path: .}\nmetrics: {importance: true}\n"+
		"system: {features: {preset: htk}, classifier: {type: knn}}\n", "metrics.importance", "pool")
}
