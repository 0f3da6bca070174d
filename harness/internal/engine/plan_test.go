package engine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/experiment"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/setting"
)

// Pieces of experiments on three users.
const (
	timings = "dataset: {simulate: keystroke, users: 3, table: timings.csv}\n"
	skulls  = "dataset: {simulate: skull, users: 3}\naudio: {length: 200ms}\n"
	knn     = "system: {classifier: {type: knn}}\n"
	bands   = "system: {features: {preset: bands}, classifier: {type: knn}}\n"
	first   = "protocol: {train: [1]}\n"
)

func planOf(t *testing.T, text string) *Plan {
	t.Helper()
	e, err := experiment.Parse("e", []byte(text), setting.Source{}, experiment.Overrides{})
	must(t, err)
	p, err := NewPlan(t.Context(), e)
	must(t, err)
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// work counts what the points need, without their controls.
func work(p *Plan) (featureSets, jobs, outputs int) {
	sets, trainings, scorings := map[*featureSet]bool{}, map[*job]bool{}, map[*output]bool{}
	for _, v := range p.evaluations {
		for _, o := range v.outputs() {
			sets[o.training], sets[o.tests], trainings[o.job], scorings[o] = true, true, true, true
		}
	}
	return len(sets), len(trainings), len(scorings)
}

func TestPointsShareWhatTheyHaveInCommon(t *testing.T) {
	const hmm = "system: {classifier: {type: hmm}}\n"
	for _, c := range []struct {
		name, text                 string
		featureSets, jobs, outputs int
	}{
		{"one point", timings + knn + first, 1, 1, 1},
		{"two classifiers", timings + knn + first + "sweep: {system.classifier.k: [1, 2]}", 1, 2, 2},
		{"one chain", timings + hmm + first + "sweep: {system.classifier.mixtures: [1, 2, 4]}", 1, 1, 3},
		{"two chains", timings + hmm + first + "sweep: {system.classifier.states: [1, 2]}", 1, 2, 2},
		{"other tests", timings + knn + first + "sweep: {protocol.test: [[2], [3]]}", 1, 1, 2},
		{"other training takes", timings + knn + "sweep: {protocol.train: [[1], [2]]}", 1, 2, 2},
		{"noisy tests", skulls + bands + first + "sweep: {test_audio.noise.snr: [10, 20]}", 3, 1, 2},
	} {
		featureSets, jobs, outputs := work(planOf(t, c.text))
		if featureSets != c.featureSets || jobs != c.jobs || outputs != c.outputs {
			t.Errorf("%s: %d feature sets, %d jobs and %d outputs", c.name, featureSets, jobs, outputs)
		}
	}
}

func TestALeftOutUserIsNotLearntFrom(t *testing.T) {
	const protocol = "protocol: {type: leave-one-user-out}\n"
	alone := planOf(t, timings+knn+protocol)
	together := planOf(t, timings+"system: {classifier: {type: knn, standardise: true}}\n"+protocol)
	if got, want := len(together.jobs.all), 3*len(alone.jobs.all); got != want {
		t.Errorf("%d trainings, want one for each stranger: %d", got, want)
	}
	for _, j := range together.jobs.all {
		if len(j.fold.Enrolments) != 2 {
			t.Errorf("a training has %d of the 3 users", len(j.fold.Enrolments))
		}
	}
}

func keyOf(t *testing.T, text string) cache.Key {
	t.Helper()
	p := planOf(t, text)
	must(t, p.restore(t.Context(), nil, nil))
	return p.evaluations[0].folds[0].outputs[0].entryKey()
}

func TestTheKeyOfScoresCoversAllThatChangesThem(t *testing.T) {
	system := func(more string) string {
		return "system: {features: {preset: bands}, classifier: {type: knn}, " + more + "}\n"
	}
	const split = "protocol: {train: [1], test: [2]}\n"
	texts := []string{
		timings + knn + split,
		timings + knn + split + "seed: 2",
		timings + knn + "protocol: {train: [3], test: [2]}",
		timings + knn + "protocol: {train: [1], test: [3]}",
		timings + "system: {classifier: {type: knn, k: 2}}\n" + split,
		timings + "system: {classifier: {type: knn}, project: {type: whiten}}\n" + split,
		timings + "system: {classifier: {type: knn}, normalise: {}}\n" + split,
		skulls + bands + first,
		skulls + bands + first + "test_audio: {noise: {snr: 10}}",
		skulls + system("audio: {length: 300ms}") + first,
		skulls + system("augment: [{noise: {snr: 10}}]") + first,
		skulls + system("augment: [{noise: {snr: 20}}]") + first,
		skulls + "system: {features: {preset: bands, filters: 20}, classifier: {type: knn}}\n" + first,
	}
	seen := map[cache.Key]string{}
	for _, text := range texts {
		key := keyOf(t, text)
		if other, found := seen[key]; found {
			t.Errorf("one key for\n%s\nand\n%s", other, text)
		}
		seen[key] = text
	}
	if seen[keyOf(t, texts[0]+"title: Another\nsweep: {system.classifier.k: [1, 2]}")] != texts[0] {
		t.Error("a title or a further point changes the key")
	}
}

func TestAKeyCoversTheContentOfANamedFile(t *testing.T) {
	settings := struct {
		File setting.Path `key:"file"`
	}{setting.Path(filepath.Join(t.TempDir(), "weights"))}
	keyWith := func(content string) cache.Key {
		must(t, os.WriteFile(string(settings.File), []byte(content), 0o666))
		return contentKey(&Plan{}, settings)
	}
	if a, b, again := keyWith("a"), keyWith("b"), keyWith("a"); a == b || a != again {
		t.Errorf("got %v, %v and %v", a, b, again)
	}
}

func scoresOf(t *testing.T, text string, o Options) (scores []float64) {
	t.Helper()
	result, err := planOf(t, text).Observe(t.Context(), o)
	must(t, err)
	for _, point := range result.Points {
		for _, table := range point.Scores.Tables {
			scores = append(scores, table.Scores...)
		}
	}
	return scores
}

func TestCachedFeaturesGiveTheSameScores(t *testing.T) {
	store, err := cache.OpenWork(t.TempDir())
	must(t, err)
	const other = skulls + "system: {features: {preset: bands}, classifier: {type: template}}\n" + first
	scoresOf(t, other, Options{Cache: store})
	want := scoresOf(t, skulls+bands+first, Options{})
	for range 2 { // from the cached features, and then from the cached scores
		if got := scoresOf(t, skulls+bands+first, Options{Cache: store}); len(got) == 0 || !floats.Same(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestShardsDoAllOfTheWork(t *testing.T) {
	const text, shards = timings + knn + "sweep: {protocol.train: [[1], [2], [3], [4]]}", 3
	store, err := cache.OpenWork(t.TempDir())
	must(t, err)
	for i, want := range [][]int{{2, 3}, {3}, nil} {
		must(t, planOf(t, text).RunShard(t.Context(), i+1, shards, Options{Work: store}))
		got, err := planOf(t, text).Unfinished(t.Context(), shards, store)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("after shard %d: %v are unfinished, want %v: %v", i+1, got, want, err)
		}
	}
	if !floats.Same(scoresOf(t, text, Options{Work: store}), scoresOf(t, text, Options{})) {
		t.Error("the shards' scores are not those of one run")
	}
}
