package run_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine"
	enrolling "earmark/harness/internal/engine/enrol"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/store"
)

// enrol passes the model through its file.
func enrol(t *testing.T, dir, yaml string, users []string, set ...string) *pipeline.Model {
	t.Helper()
	enrolment, err := enrolling.Enrol(t.Context(), parse(t, dir, yaml, set...), users, 0.1, engine.Options{})
	must(t, err)
	path := filepath.Join(t.TempDir(), "m.model")
	_, err = store.SaveModel(path, enrolment.Model)
	must(t, err)
	m, err := store.OpenModel(path)
	must(t, err)
	return m
}

func decide(t *testing.T, m *pipeline.Model, claim string, files ...string) []pipeline.Decision {
	t.Helper()
	takes, err := m.Present(files)
	must(t, err)
	decisions, err := m.Decide(t.Context(), takes, claim)
	must(t, err)
	return decisions
}

func TestAModelGivesTheEvaluationsScoresOnSound(t *testing.T) {
	dir := writeSounds(t, voice)
	for _, system := range []string{
		"{features: {preset: skullconduct}, classifier: {type: knn}}",
		"{audio: {rate: 6000}, features: {preset: htk}, classifier: {type: hmm, states: 2, mixtures: 2}}",
		"{fuse: {a: {features: {preset: htk, pool: mean}, classifier: {type: knn}}, " +
			"b: {features: {preset: bands}, classifier: {type: template}}}}",
	} {
		const yaml = onSound + "audio: {start: 50ms, length: 400ms}\nprotocol: {train: [1]}"
		m, set := enrol(t, dir, yaml, nil, "system="+system), evaluate(t, dir, yaml, "system="+system).Points[0].Scores
		for row, test := range set.Tables[0].Tests {
			file, want := filepath.Join(dir, set.Takes[test.Takes[0]].Path), set.Tables[0].Row(row)
			if best, claimed := decide(t, m, "", file)[0], decide(t, m, "u2", file)[0]; *best.Score != slices.Max(
				want,
			) ||
				*claimed.Score != want[2] {
				t.Fatalf("%s, %s: %v and %v are not of %v", system, file, *best.Score, *claimed.Score, want)
			}
		}
	}
}

func TestAPrunedSystemEnrolsAsAnExactOne(t *testing.T) {
	dir := writeSounds(t, voice)
	const system = "system={features: {preset: htk}, classifier: {type: hmm}}"
	if exact, pruned := enrol(
		t,
		dir,
		onSound,
		nil,
		system,
	), enrol(
		t,
		dir,
		onSound,
		nil,
		system,
		"system.classifier.search=pruned",
	); exact.ClaimThreshold != pruned.ClaimThreshold {
		t.Errorf("thresholds %v and %v", exact.ClaimThreshold, pruned.ClaimThreshold)
	}
}

func TestEverySystemCanBeEnrolled(t *testing.T) {
	dir := writeTable(t, 18, 2, 6, 1, 0.3, 1)
	for _, point := range evaluate(t, dir, everySystem).Points {
		firstGroup, users := point.Scores.Tables[0], []string{"u0", "u3", "u6", "u9", "u12", "u15"}
		decisions := decide(
			t,
			enrol(t, dir, everySystem, users, "system="+point.Values[0]),
			"",
			filepath.Join(dir, "table.csv"),
		)
		for row, test := range firstGroup.Tests {
			if got, want := *decisions[test.Takes[0]].Score, slices.Max(firstGroup.Row(row)); got != want {
				t.Fatalf(
					"%v, take %d: the model gives %v and the evaluation %v",
					point.Values,
					test.Takes[0],
					got,
					want,
				)
			}
		}
	}
}

func TestSilenceAndShortTakesAreNeverAccepted(t *testing.T) {
	dir, random := writeSounds(t, voice), rand.New(rand.NewPCG(5, 5))
	m := enrol(t, dir, onSound, nil)
	m.ClaimThreshold, m.IdentifyThreshold = -1e300, -1e300
	for want, samples := range map[string][]float32{
		"":                        voice(1, random),
		"silence":                 make([]float32, rate),
		"silence, a DC":           slices.Repeat([]float32{0.25}, rate),
		", merely quiet":          scaled(voice(1, random), 0.1),
		"silence, a room":         scaled(synth.White(rate, random), 0.0002),
		"unlike any user's sound": scaled(synth.White(rate, random), 0.2),
		"too short":               voice(1, random)[:rate/10],
	} {
		writeSound(t, dir, "take.wav", rate, samples)
		reason, _, _ := strings.Cut(want, ",")
		for _, claim := range []string{"", "u1"} {
			if d := decide(t, m, claim, filepath.Join(dir, "take.wav"))[0]; d.Reason != reason ||
				d.Accepted != (reason == "") ||
				d.Accepted != (d.User == "u1") {
				t.Errorf("%q: %+v", want, d)
			}
		}
	}
}

func TestEnrolmentKeepsTheSplitOfASweepAndNamesWhoIsLeftOut(t *testing.T) {
	dir := writeTable(t, 3, 3, 4, 1, 0, 1)
	text, err := os.ReadFile(filepath.Join(dir, "table.csv"))
	must(t, err)
	writeFile(t, dir, "table.csv", strings.ReplaceAll(string(text), "u2,1,", "u2,4,"))
	e := parse(t, dir, onTable+"protocol: {train: [1]}\nsweep: {protocol.attempts: [1, 2]}")
	enrolment, err := enrolling.Enrol(t.Context(), e, nil, 0.1, engine.Options{})
	must(t, err)
	if len(enrolment.Fold.Enrolments[0].Takes)+len(enrolment.Fold.Enrolments[1].Takes) != 2*4 ||
		!slices.Contains(enrolment.Warnings, "u2 has no training take, and is not enrolled") {
		t.Errorf("trained on %v, with the warnings %q", enrolment.Fold.Enrolments, enrolment.Warnings)
	}
}

func TestTheFARHoldsForPeopleWhomTheSystemNeverMet(t *testing.T) {
	const users, everyone, takes = 20, 120, 8
	dir := writeTable(t, everyone, 2, takes/2, 1, 0.1, 0.3)
	var names []string
	for user := range users {
		names = append(names, fmt.Sprint("u", user))
	}
	known := "dataset.select={user: [" + strings.Join(names, ", ") + "]}"
	for _, system := range []string{
		"{classifier: {type: lda}}", "{classifier: {type: svm}}", "{classifier: {type: knn}, normalise: {}}",
	} {
		m := enrol(t, dir, onTable, nil, known, "system="+system)
		decisions := decide(t, m, "", filepath.Join(dir, "table.csv"))
		accepted := func(some []pipeline.Decision) float64 {
			return float64(len(slice.Filter(some, func(d pipeline.Decision) bool { return d.Accepted }))) /
				float64(len(some))
		}
		// The FAR is 10 %, and 20 users give it no closer than this.
		if own, strangers := accepted(decisions[:users*takes]), accepted(decisions[users*takes:]); own < 0.5 ||
			strangers > 0.2 {
			t.Errorf("%s accepts %.2f of its users' takes and %.2f of strangers'", system, own, strangers)
		}
	}
}

func TestTooFewUsersToKeepOneOutAreRefused(t *testing.T) {
	for system, users := range map[string]int{
		"{classifier: {type: lda}}": 2, "{classifier: {type: knn}, normalise: {}}": 3,
	} {
		e := parse(t, writeTable(t, users, 2, 4, 1, 0.1, 0.3), onTable, "system="+system)
		_, err := enrolling.Enrol(t.Context(), e, nil, 0.1, engine.Options{})
		if want := fmt.Sprintf("needs %d users", users+1); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", system, err)
		}
		enrol(t, writeTable(t, users+1, 2, 4, 1, 0.1, 0.3), onTable, nil, "system="+system)
	}
}
