package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/engine"
	"earmark/harness/score"
)

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

// By hand: a enrols at 0 and b at 10, so a score is the negated distance to one of those.
const attackedTable = `user,session,take,kind,victim,x
a,1,1,honest,,0
a,2,1,honest,,1
a,2,2,honest,,3
a,9,1,replay,,0
a,9,2,replay,,20
b,1,1,honest,,10
b,2,1,honest,,9
b,2,2,honest,,6
b,9,1,mimic,a,2
b,9,2,mimic,a,1
`

func TestAttacksAndAttemptsGiveTheHandCalculatedScores(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "table.csv", attackedTable)
	found := evaluate(t, dir, `dataset: {path: table.csv, columns: {values: [x]}}
system: {classifier: {type: knn}}
protocol: {train: [1], attacks: {label: kind, values: [replay, mimic], target: victim}}
sweep: {protocol.attempts: [1, 2]}`)
	single, pooled := found.Points[0], found.Points[1]
	// The genuine scores are -1 -3 -1 -4 and the impostors' -9 -7 -9 -6, so the threshold lies between -6 and -4.
	replay, mimic := value(t, single, "attack_rate_replay"), value(t, single, "attack_rate_mimic")
	if replay != 0.5 || mimic != 1 || single.Summary.Genuine != 4 || single.Summary.Impostor != 4 {
		t.Errorf("replays %v, mimics %v, %+v", replay, mimic, single.Summary)
	}
	want := "[-2 -8 -7.5 -2.5 -10 NaN -1.5 NaN]"
	if got := fmt.Sprint(pooled.Scores.Tables[0].Scores); got != want {
		t.Errorf("pooled to %s, want %s", got, want)
	}
}

func TestAReplayOfATrainingTakeIsAnAttackAndNoLeak(t *testing.T) {
	dir := writeSounds(t, voice)
	writeSound(t, dir, "u1/replay/1.wav", rate, readSound(t, dir, "u1/1/2.wav"))
	found := evaluate(t, dir, onSound+"protocol: {train: [1], attacks: {label: session, values: [replay]}}")
	if got := value(t, found.Points[0], "attack_rate_replay"); got != 1 {
		t.Errorf("got %v", got)
	}
}

func TestLeaksCanBeDroppedAndAreListed(t *testing.T) {
	dir := writeSounds(t, voice)
	clean := evaluate(t, dir, onSound+"protocol: {train: [1]}").Points[0]
	writeSound(t, dir, "u2/2/copy.wav", rate, readSound(t, dir, "u2/1/2.wav"))
	wantError(t, dir, onSound+"protocol: {train: [1]}", "protocol.leaks: drop")
	found := evaluate(t, dir, onSound+"protocol: {train: [1], leaks: drop}")
	if scoresOf(found.Points[0]) != scoresOf(clean) || !warned(found, "u2/2/copy.wav") {
		t.Errorf("the copy changed the scores, or is not named in %q", found.Warnings)
	}
	writeSound(t, dir, "u3/2/1.wav", rate, readSound(t, dir, "u3/1/2.wav"))
	wantError(t, dir, onSound+"protocol: {train: [1], leaks: drop, attempts: 3}", "once the leaks are dropped", "u3")
}

func TestEverySystemWorksWithoutABackgroundAndSaysSo(t *testing.T) {
	dir := writeTable(t, 12, 2, 9, 3, 0, 1)
	for _, protocol := range []string{"{train: [1]}", "{train: [1], type: leave-one-user-out}"} {
		for _, point := range evaluate(t, dir, everySystem, "protocol="+protocol).Points {
			alone := slices.Contains([]string{"knn", "template", "hmm"}, point.Values[0])
			if value(t, point, "accuracy") < 0.85 || alone != (point.Findings == nil) {
				t.Errorf("%s, %v: %v, %v", protocol, point.Values, value(t, point, "accuracy"), point.Findings)
			}
		}
	}
}

// Changing a take of the first left-out user may change that take's own scores in their fold, and no other.
func TestALeftOutUserIsNeverLearntFrom(t *testing.T) {
	const protocol = "protocol={train: [1], type: leave-one-user-out}"
	dir := writeTable(t, 8, 2, 6, 1, 0.3, 1)
	before := evaluate(t, dir, everySystem, protocol)
	text, err := os.ReadFile(filepath.Join(dir, "table.csv"))
	must(t, err)
	const take = "u0,1,1,"
	writeFile(t, dir, "table.csv", strings.Replace(strings.Replace(string(text), take+"-", take, 1), take, take+"9", 1))
	for i, point := range evaluate(t, dir, everySystem, protocol).Points {
		was, is := before.Points[i].Scores.Tables[0], point.Scores.Tables[0]
		if len(is.LeftOut) > 1 {
			continue // the folds share per-user models, and u0's own is absent from u0's fold
		}
		othersStay := slices.Equal(was.Scores[len(was.Models):], is.Scores[len(is.Models):])
		if slices.Equal(was.Row(0), is.Row(0)) || !othersStay {
			t.Errorf("%v: the left-out user's take did not change its own row alone", point.Values)
		}
	}
}

func TestAugmentCopiesTrainingTakesAndNoTest(t *testing.T) {
	dir := writeSounds(t, voice)
	const yaml = onSound + "protocol: {train: [1]}\ntest_audio: {noise: {snr: -3}}\n"
	plain := evaluate(t, dir, yaml).Points[0].Scores.Tables[0]
	const augment = "system.augment=[{noise: {snr: -3}}, {noise: {snr: 9}}]"
	augmented := evaluate(t, dir, yaml, augment).Points[0].Scores.Tables[0]
	if !slices.EqualFunc(plain.Tests, augmented.Tests, score.Test.Equal) {
		t.Fatal("the tests changed")
	}
	for i, genuine := range plain.Genuine() {
		// More neighbours are never farther, and one with the test's noise is much nearer.
		if augmented.Scores[i] < plain.Scores[i] || genuine && augmented.Scores[i] < plain.Scores[i]/2 {
			t.Errorf("trial %d went from %v to %v", i, plain.Scores[i], augmented.Scores[i])
		}
	}
}

func TestAnAugmentThatGivesNoCopiesIsWarnedOf(t *testing.T) {
	found := evaluate(t, writeSounds(t, voice), onSound, "system.augment=[{noise: {snr: 9}}, {start: 10s}]")
	if warned(found, "entry 1") || !warned(found, "entry 2 of system.augment gives no copy of 24 of 24 takes") {
		t.Errorf("warnings: %q", found.Warnings)
	}
}

func TestTooFewTakesOrUsersToLearnFromAreRefusedByThePlan(t *testing.T) {
	dir := writeTable(t, 3, 2, 4, 1, 0, 1)
	const oneClass = "{classifier: {type: one-class-svm}}"
	for _, c := range []struct{ system, protocol, want string }{
		{oneClass, "{train_takes: 1}", "one training take"},
		{"{classifier: {type: template, scale: sd}}", "{train_takes: 1}", "one training take"},
		{"{fuse: {a: " + oneClass + ", b: {classifier: {type: knn}}}}", "{train_takes: 2}", "learn its weights"},
		{"{classifier: {type: svm}}", "{type: leave-one-user-out, users: 2}", "nobody to tell"},
		{"{classifier: {type: knn}, normalise: {type: as-norm}}", "{users: 2}", "three enrolled users"},
	} {
		_, err := engine.NewPlan(t.Context(), parse(t, dir, onTable, "system="+c.system, "protocol="+c.protocol))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s under %s: got %v", c.system, c.protocol, err)
		}
	}
}

func TestSimulatedAttacksLeaveTheHonestTakesAsTheyAre(t *testing.T) {
	for kind, attack := range map[string]string{"skull": "replay", "keystroke": "mimic"} {
		yaml := "dataset: {simulate: " + kind + ", users: 2, select: {take: [1, 2, " + attack + "1]}}\n" +
			"audio: {start: onset, length: 1s}\nprotocol: {train: [1]}\n" +
			"system: {features: {preset: htk, pool: mean}, classifier: {type: knn}}"
		with := evaluate(t, "", yaml, "dataset.attacks=1",
			"protocol.attacks={label: kind, target: victim, values: ["+attack+"]}").Points[0].Scores.Tables[0]
		without := evaluate(t, "", yaml, "dataset.select.take=[1, 2]").Points[0].Scores.Tables[0]
		if !slices.Equal(with.Scores[:len(without.Scores)], without.Scores) || len(with.Tests) != len(without.Tests)+2 {
			t.Errorf("%s: %v with attacks, and %v without", kind, with.Scores, without.Scores)
		}
	}
}
