package run_test

import (
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/study"
)

func TestACopyOnBothSidesOfAFoldIsRefused(t *testing.T) {
	dir := writeSounds(t, voice)
	samples := readSound(t, dir, "u1/1/2.wav")
	writeSound(t, dir, "u2/2/other name.wav", rate, samples, samples) // in stereo, with another tag, as another user's
	wantError(t, dir, onSound, "leak", "u1/1/2.wav", "u2/2/other name.wav", "same samples")
}

func TestACopyOnOneSideIsNoLeak(t *testing.T) {
	dir := writeSounds(t, voice)
	writeSound(t, dir, "u1/1/4.wav", rate, readSound(t, dir, "u1/1/2.wav"))
	if got := value(t, evaluate(t, dir, onSound).Points[0], "accuracy"); got != 1 {
		t.Errorf("accuracy %v", got)
	}
}

func TestACopyInTheBackgroundIsRefused(t *testing.T) {
	dir := writeSounds(t, voice)
	writeSound(t, dir, "u1/2/4.wav", rate, readSound(t, dir, "u0/2/2.wav"))
	wantError(t, dir, onSound+"protocol: {train: [1], user_folds: 2}", "u0/2/2.wav", "u1/2/4.wav", "background")
}

func TestOverlappingCutsAreRefused(t *testing.T) {
	dir := writeSounds(t, voice)
	writeSound(
		t,
		dir,
		"u3/2/1.wav",
		rate,
		slices.Concat(readSound(t, dir, "u3/1/3.wav")[1777:], readSound(t, dir, "u3/2/1.wav")),
	)
	wantError(t, dir, onSound, "u3/1/3.wav", "u3/2/1.wav", "overlaps")

	const manifest = "path,user,session,start,end\nu0/1/1.wav,a,1,0,0.251\nu0/1/1.wav,a,2,0.25,0.5\n" +
		"u1/1/1.wav,b,1,0,0.25\nu1/1/1.wav,b,2,0.25,0.5\n"
	cuts := strings.Replace(onSound, "path: .", "manifest: cuts.csv", 1)
	must(t, os.WriteFile(filepath.Join(dir, "cuts.csv"), []byte(manifest), 0o666))
	wantError(t, dir, cuts, "u0/1/1.wav", "overlaps")
	must(t, os.WriteFile(filepath.Join(dir, "cuts.csv"), []byte(strings.Replace(manifest, "0.251", "0.25", 1)), 0o666))
	evaluate(t, dir, cuts) // cuts that only touch are fine
}

func TestAStimulusInEveryTakeIsNoLeak(t *testing.T) {
	beep := voice(9, rand.New(rand.NewPCG(1, 1)))
	dir := writeSounds(
		t,
		func(user int, random *rand.Rand) []float32 { return slices.Concat(beep, voice(user, random)) },
	)
	if got := value(t, evaluate(t, dir, onSound).Points[0], "accuracy"); got != 1 {
		t.Errorf("accuracy %v", got)
	}
}

func TestAProbeOnTheOtherChannelIsNoLeak(t *testing.T) {
	dir, probe := writeSounds(t, voice), voice(9, rand.New(rand.NewPCG(1, 1)))
	names, _ := fs.Glob(os.DirFS(dir), "*/*/*.wav")
	for _, name := range names {
		writeSound(t, dir, name, rate, readSound(t, dir, name), probe)
	}
	evaluate(t, dir, onSound+"audio: {channel: left}")
	writeSound(t, dir, "u0/2/1.wav", rate, readSound(t, dir, "u0/1/1.wav"))
	wantError(t, dir, onSound, "u0/2/1.wav", "u0/1/1.wav")
}

func TestSlidingWindowsAreRefused(t *testing.T) {
	dir := writeSounds(t, voice)
	long := readSound(t, dir, "u0/1/1.wav")
	for i := range 6 {
		writeSound(t, dir, fmt.Sprintf("u0/%d/%d.wav", i/3+1, i%3+1), rate, long[10*i:][:3900])
	}
	wantError(t, dir, onSound, "overlaps")
}

func scaled(samples []float32, gain float64) []float32 {
	for i := range samples {
		samples[i] *= float32(gain)
	}
	return samples
}

func TestTheControlShowsUsersWhoDifferOnlyInLevel(t *testing.T) {
	found := evaluate(t, writeSounds(t, func(user int, random *rand.Rand) []float32 {
		return scaled(voice(0, random), math.Pow(0.5, float64(user)))
	}), onSound)
	if control := found.Points[0].Control; control.Value != 1 || found.Points[0].Summary.Chance != 0.25 ||
		!warned(found, "level and duration alone") {
		t.Errorf("control %+v, warnings %q", control, found.Warnings)
	}
}

func TestTheSilenceAloneShowsUsersWhoDifferOnlyInTheirRoom(t *testing.T) {
	dir := writeSounds(t, func(user int, random *rand.Rand) []float32 {
		return slices.Concat(scaled(voice(user, random), 0.02), voice(0, random))
	})
	found := evaluate(t, dir, onSound+"sweep: {audio: {silence: {end: onset}, sound: {start: onset}}}")
	if silence, sound := value(
		t,
		found.Points[0],
		"accuracy",
	), value(
		t,
		found.Points[1],
		"accuracy",
	); silence != 1 ||
		sound > 0.6 {
		t.Errorf("the silence gives %v and the sound %v", silence, sound)
	}
}

func TestOnlyARandomSplitIsFooledBySessions(t *testing.T) {
	found := evaluate(
		t,
		writeTable(t, 20, 3, 8, 0, 1, 0.05),
		onTable+"sweep: {protocol.type: [session-split, random-split]}",
	)
	honest, mixed := found.Points[0], found.Points[1]
	if value(t, honest, "accuracy") > 0.15 || value(t, mixed, "accuracy") < 0.99 || honest.Findings != nil ||
		mixed.Optimism("accuracy") == nil ||
		!warned(found, "optimistic") {
		t.Errorf("session-split %v, random-split %v", value(t, honest, "accuracy"), value(t, mixed, "accuracy"))
	}
}

const everySystem = `dataset: {path: table.csv}
protocol: {train: [1], user_folds: 3}
sweep:
  system:
    knn: &knn {classifier: {type: knn, k: 3, standardise: true}}
    template: {classifier: {type: template, scale: mad}}
    hmm: {classifier: {type: hmm, mixtures: 1}}
    gmm-ubm: {classifier: {type: gmm-ubm, mixtures: 2}}
    student-t: {classifier: {type: student-t}}
    plda: &plda {classifier: {type: plda}}
    lda: {project: {type: lda}, classifier: {type: knn, distance: cosine}}
    whiten: {project: {type: whiten}, classifier: {type: template, distance: cosine}}
    as-norm: {classifier: {type: knn}, normalise: {}}
    fused: {fuse: {a: *knn, b: *plda}}
`

// Users who do not differ are what shuffled labels leave.
func TestEverySystemLearnsUsersAndNothingElse(t *testing.T) {
	for _, point := range evaluate(t, writeTable(t, 60, 2, 10, 0, 0, 1), everySystem).Points {
		if accuracy, eer := value(
			t,
			point,
			"accuracy",
		), value(
			t,
			point,
			"eer",
		); accuracy > 0.09 ||
			math.Abs(eer-0.5) > 0.05 {
			t.Errorf("%v is not at chance: accuracy %v, EER %v", point.Values, accuracy, eer)
		}
	}
	for _, point := range evaluate(t, writeTable(t, 60, 2, 10, 3, 0, 1), everySystem).Points {
		if accuracy := value(t, point, "accuracy"); accuracy < 0.85 {
			t.Errorf("%v tells distinct users apart only %v of the time", point.Values, accuracy)
		}
	}
}

// Changing one test may change its own scores, and no other.
func TestNoScoreDependsOnAnotherTest(t *testing.T) {
	for _, c := range []struct{ yaml, protocol, take string }{
		{everySystem, "{train: [1], user_folds: 3}", "u0,2,1,"},
		{onTable + "sweep: {system.classifier.standardise: [true]}",
			"{type: leave-one-user-out, train: [1]}", "u0,1,1,"},
		{"dataset: {path: table.csv}\n" +
			"system: {fuse: {a: {classifier: {type: knn}}, b: {classifier: {type: template}}}}",
			"{train: [1]}", "u0,2,1,"},
	} {
		dir := writeTable(t, 18, 2, 6, 1, 0.3, 1)
		before := evaluate(t, dir, c.yaml, "protocol="+c.protocol)
		text, err := os.ReadFile(filepath.Join(dir, "table.csv"))
		must(t, err)
		changed := strings.Replace(strings.Replace(string(text), c.take+"-", c.take, 1), c.take, c.take+"9", 1)
		must(t, os.WriteFile(filepath.Join(dir, "table.csv"), []byte(changed), 0o666))
		for i, point := range evaluate(t, dir, c.yaml, "protocol="+c.protocol).Points {
			was, is := before.Points[i].Scores.Tables[0], point.Scores.Tables[0]
			if slices.Equal(was.Row(0), is.Row(0)) ||
				!slices.Equal(was.Scores[len(was.Models):], is.Scores[len(is.Models):]) {
				t.Errorf("%s, %v: the changed test did not change its own row alone", c.protocol, point.Values)
			}
		}
	}
}

func TestAFusionLearnsItsWeightsWithFewBackgroundUsers(t *testing.T) {
	found := evaluate(t, writeTable(t, 4, 2, 9, 3, 0, 1), `dataset: {path: table.csv}
protocol: {train: [1], user_folds: 2}
system: {fuse: {a: {classifier: {type: knn}, normalise: {}}, b: {classifier: {type: student-t}}}}`)
	if got := value(t, found.Points[0], "accuracy"); got < 0.95 {
		t.Errorf("accuracy %v", got)
	}
}

func TestSelectChoosesFromTheOtherGroups(t *testing.T) {
	found := evaluate(t, writeTable(t, 24, 2, 8, 1, 0.3, 1), onTable+`
protocol: {train: [1], user_folds: 2}
sweep: {system.classifier.k: [1, 2, 8]}
select: [system.classifier.k]`)
	selected := found.Points[3]
	for g, choice := range found.Choices {
		best, most := 0, -1
		for i, point := range found.Points[:3] {
			other, right := point.Scores.Tables[1-g], 0
			for row, test := range other.Tests {
				if other.Models[slices.Index(other.Row(row), slices.Max(other.Row(row)))].User == test.User {
					right++
				}
			}
			if right > most {
				best, most = i, right
			}
		}
		if choice.Chosen != best ||
			stat.Correlation(
				selected.Scores.Tables[g].Scores,
				found.Points[best].Scores.Tables[g].Scores,
				nil,
			) < 1-1e-12 {
			t.Errorf("group %d got point %d, but %d is best on the other group", g, choice.Chosen, best)
		}
	}
	if len(found.Choices) != 2 || selected.Values[0] != study.Selected {
		t.Errorf("choices %v, values %v", found.Choices, selected.Values)
	}
}

func TestSelectPoolsScoresOfOneScale(t *testing.T) {
	found := evaluate(t, writeTable(t, 24, 2, 8, 10, 3, 10), onTable+`
protocol: {train: [1], user_folds: 6}
metrics: {headline: mean_user_eer}
sweep: {system.classifier: [{type: knn, k: 3}, {type: knn, k: 3, standardise: true}]}
select: [system.classifier]`)
	if !slices.ContainsFunc(found.Choices, func(c study.Choice) bool { return c.Chosen != found.Choices[0].Chosen }) {
		t.Fatal("every group chose alike, which tests nothing")
	}
	if pooled, worse := value(
		t,
		found.Points[2],
		"eer",
	), max(
		value(t, found.Points[0], "eer"),
		value(t, found.Points[1], "eer"),
	); pooled > worse+0.02 {
		t.Errorf("an EER of %v from systems that have at most %v", pooled, worse)
	}
}

func TestVerdictsNeedThePapersOwnData(t *testing.T) {
	const published = `published:
  same_data: true
  figures:
    - {metric: accuracy, value: 99.6%}
    - {metric: accuracy, value: 99.4%, at: {fold: 2}}
    - {metric: accuracy, value: 50%, at: {fold: 7}}
`
	verdicts := func(found *study.Result) (all []study.Verdict) {
		for _, figure := range found.Published {
			all = append(all, figure.Verdict)
		}
		return all
	}
	dir := writeSounds(t, voice) // on which accuracy is 100 %
	if got := verdicts(
		evaluate(t, dir, onSound+published),
	); !slices.Equal(
		got,
		[]study.Verdict{study.Agrees, study.Differs},
	) {
		t.Errorf("got %q", got)
	}
	for _, set := range []string{"published.same_data=false", "dataset={simulate: keystroke, users: 2}"} {
		if got := verdicts(evaluate(t, dir, onSound+published, set)); !slices.Equal(got, []study.Verdict{"", ""}) {
			t.Errorf("%s: got %q", set, got)
		}
	}
}
