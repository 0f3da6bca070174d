package run_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

const onCounted = "dataset: {path: .}\nsystem: {features: {preset: counted}, classifier: {type: counted}}\n"

func newStore(t *testing.T) *cache.Store {
	t.Helper()
	s, err := cache.OpenWork(t.TempDir())
	must(t, err)
	return s
}

func sameScores(a, b *study.Result) bool {
	return slices.EqualFunc(a.Points, b.Points, func(a, b study.Point) bool { return scoresOf(a) == scoresOf(b) })
}

// There are 24 takes of 4 users, and the plan tries one more.
func TestWorkIsDoneOnce(t *testing.T) {
	dir := writeSounds(t, voice)
	for yaml, want := range map[string][3]int64{
		"protocol: {train: [1]}":                           {25, 4, 12 * 4},
		"protocol: {train: [1], type: leave-one-user-out}": {25, 4, 12*4 + 12*3},
		"protocol: {train: [1]}\n" +
			"sweep: {audio.length: [100ms, 200ms], system.classifier.variant: [1, 2, 3]}": {25, 6 * 4, 6 * 12 * 4},
		"protocol: {train: [1]}\nsweep: {test_audio.length: [100ms, 200ms]}": {25, 4, 2 * 12 * 4},
	} {
		counts()
		if evaluate(t, dir, onCounted+yaml); counts() != want {
			t.Errorf("%s: more work than %v", yaml, want)
		}
	}
}

func TestAFusedPartIsTrainedOnceBesideOneThatCannotBe(t *testing.T) {
	dir := writeSounds(t, voice)
	const yaml = `dataset: {path: .}
protocol: {type: leave-one-user-out, train: [1]}
sweep:
  system:
    a: &a {features: {preset: counted}, classifier: {type: counted}}
    b: &b {features: {preset: counted}, classifier: {type: knn, standardise: true}}
    fused: {fuse: {a: {<<: *a, weight: 1}, b: {<<: *b, weight: 1e-9}}}`
	counts()
	found := evaluate(t, dir, yaml)
	if got := counts()[1]; got != 4 {
		t.Errorf("%d trainings for 4 users", got)
	}
	for _, name := range []string{"accuracy", "open_set_eer", "eer"} {
		if alone, fused := value(
			t,
			found.Points[0],
			name,
		), value(
			t,
			found.Points[2],
			name,
		); math.Abs(
			alone-fused,
		) > 1e-9 {
			t.Errorf("%s is %v alone and %v with a negligible second part", name, alone, fused)
		}
	}
}

func TestSharedWorkChangesNoScore(t *testing.T) {
	dir := writeSounds(t, voice)
	const yaml = `dataset: {path: .}
system: {features: {preset: htk}, classifier: {type: hmm, states: 2}}
sweep:
  audio.length: [300ms, 500ms]
  system.classifier.mixtures: [2, 3, 4]
  system.classifier.search: [exact, pruned]`
	for _, point := range evaluate(t, dir, yaml).Points {
		v := point.Values
		alone := evaluate(
			t,
			dir,
			yaml,
			"audio.length="+v[0],
			"system.classifier.mixtures="+v[1],
			"system.classifier.search="+v[2],
		)
		if scoresOf(alone.Points[0]) != scoresOf(point) {
			t.Errorf("%v depends on what else is swept", v)
		}
		if pruned := v[2] == "pruned"; pruned != (point.Checked > 0) || point.Agreed != point.Checked {
			t.Errorf("%v: %d of %d checked tests agree", v, point.Agreed, point.Checked)
		}
	}
}

func TestTheCacheServesWhatIsUnchanged(t *testing.T) {
	dir, options := writeSounds(t, voice), engine.Options{Cache: newStore(t)}
	cached := func(want [3]int64, set ...string) {
		t.Helper()
		const yaml = onCounted + "protocol: {train: [1]}\nsweep: {system.classifier.variant: [1]}"
		counts()
		found, err := try(t.Context(), parse(t, dir, yaml, set...), options)
		must(t, err)
		if got := counts(); got != want || !sameScores(found, evaluate(t, dir, yaml, set...)) {
			t.Errorf("%q: did %v of work, want %v, or its scores are stale", set, got, want)
		}
	}
	cached([3]int64{25, 4, 48})
	cached([3]int64{1, 0, 0})
	cached([3]int64{1, 4, 48}, "system.classifier.variant=[1, 2]")
	cached([3]int64{25, 4, 48}, "audio.start=10ms")
	writeSound(t, dir, "u2/2/2.wav", rate, voice(0, rand.New(rand.NewPCG(9, 9))))
	cached([3]int64{2, 4, 48})
}

func TestAStoppedRunResumes(t *testing.T) {
	dir, options := writeSounds(t, voice), engine.Options{Cache: newStore(t)}
	ctx, stop := context.WithCancel(t.Context())
	counts()
	options.Progress = func(string, int, int) {
		if trained.Load() > 4 { // the second fold has begun
			stop()
		}
	}
	if _, err := try(ctx, parse(t, dir, onCounted), options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	counts()
	resumed, err := try(t.Context(), parse(t, dir, onCounted), options)
	must(t, err)
	if got := counts(); got != [3]int64{1, 4, 48} || !sameScores(resumed, evaluate(t, dir, onCounted)) {
		t.Errorf("resuming did %v of work, or gave other scores", got)
	}
}

func TestShardsAddUpToTheRun(t *testing.T) {
	const yaml, shards = onCounted + "sweep: {audio.length: [100ms, 200ms, 300ms]}", 3
	dir, options := writeSounds(t, voice), engine.Options{Work: newStore(t)}
	plan := func() *engine.Plan {
		p, err := engine.NewPlan(t.Context(), parse(t, dir, yaml))
		must(t, err)
		return p
	}
	for shard := range shards {
		unfinished, err := plan().Unfinished(t.Context(), shards, options.Work)
		if must(t, err); !slices.Equal(unfinished, []int{1, 2, 3}[shard:]) {
			t.Errorf("before shard %d, %v are unfinished", shard+1, unfinished)
		}
		must(t, plan().RunShard(t.Context(), shard+1, shards, options))
	}
	counts()
	gathered, err := plan().Run(t.Context(), options)
	if must(t, err); counts()[1] != 0 || !sameScores(gathered, evaluate(t, dir, yaml)) {
		t.Error("gathering the shards trained again, or gave other scores")
	}
}

func TestWorkersChangeNoScore(t *testing.T) {
	dir := writeTable(t, 18, 2, 6, 1, 0.3, 1)
	one, err := try(t.Context(), parse(t, dir, everySystem), engine.Options{})
	must(t, err)
	eight, err := try(parallel.WithWorkers(t.Context(), 8), parse(t, dir, everySystem), engine.Options{})
	if must(t, err); !sameScores(one, eight) {
		t.Error("one worker and eight differ")
	}
}

// fromFile is a feature and a classifier whose setting names a file, which holds a number.
type fromFile struct {
	File setting.Path `key:"file"`
}

func init() {
	feature.Register("from-file", "", &fromFile{})
	classifier.Register("from-file", "", &fromFile{})
}

func (f *fromFile) number() float32 {
	text, _ := os.ReadFile(string(f.File))
	return float32(text[0] - '0')
}

func (f *fromFile) ForRate(int) (feature.Extractor, error) {
	return feature.Each(func([]float32) feature.Matrix { return feature.Vector([]float32{f.number()}) }), nil
}

func (f *fromFile) Train(context.Context, []feature.Matrix) (classifier.Model, error) {
	return firstValue(f.number()), nil
}

func TestAFileThatASettingNamesIsKeyedByItsContent(t *testing.T) {
	const yaml = `dataset: {path: .}
system: {features: {preset: from-file, file: feature.txt}, classifier: {type: from-file, file: model.txt}}`
	dir, options := writeSounds(t, voice), engine.Options{Cache: newStore(t)}
	for _, c := range []struct {
		feature, model string
		want           float64
	}{{"1", "3", -2}, {"7", "3", -4}, {"7", "8", -1}} {
		must(t, os.WriteFile(filepath.Join(dir, "feature.txt"), []byte(c.feature), 0o666))
		must(t, os.WriteFile(filepath.Join(dir, "model.txt"), []byte(c.model), 0o666))
		found, err := try(t.Context(), parse(t, dir, yaml), options)
		must(t, err)
		if got := found.Points[0].Scores.Tables[0].Scores[0]; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
