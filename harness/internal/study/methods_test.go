package study

import (
	"strings"
	"testing"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/store"
	"earmark/harness/score"
	"earmark/harness/setting"
)

func methodsOf(t *testing.T, yaml string) string {
	t.Helper()
	yaml = "dataset: {simulate: skull}\n" + yaml
	e, err := experiment.Parse("e", []byte(yaml), setting.Source{}, experiment.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	run := &Result{Data: []store.Data{{Name: "heads"}}, Keys: e.Keys}
	for _, point := range e.Points {
		run.Points = append(run.Points, Point{Values: point.Values, Scores: &score.Set{}})
	}
	return run.methods(e)
}

func TestMethodsTellTheSettingsThatMatter(t *testing.T) {
	text := methodsOf(t, `
test_audio: {noise: {type: pink, snr: 0}}
system:
  features: {preset: htk, lifter: 10, pool: mean}
  classifier: {type: svm}
  augment: [{noise: {snr: 20}}]
protocol: {train: [1], attempts: 3, test_where: {posture: [walking, running]}, attacks: {label: kind, values: [replay]}}
sweep: {protocol.train_takes: [2, 5]}`)
	for _, phrase := range []string{
		"Test takes, but not training takes, were mixed with pink noise at an SNR of 0 dB.",
		"12 cepstral coefficients from 26 mel filters",
		"in frames of 25 ms every 10 ms", "(lifter = 10)", "one mixed with white noise at an SNR of 20 dB",
		"separated each user from the other enrolled users", "trained on session 1,",
		"enrolled with 2 takes", "mean over 3 consecutive takes", "posture walking or running", "Attacks (replay)",
		"varied the number of enrolment takes (2, 5)",
	} {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from: %s", phrase, text)
		}
	}
	if strings.Contains(text, "preemphasis") {
		t.Errorf("a default that does not matter is told: %s", text)
	}
}

// A new classifier without words would get only its name.
func TestEveryClassifierHasASentence(t *testing.T) {
	_, err := setting.Read[classifier.Settings]("type: '?'", setting.Source{})
	_, known, found := strings.Cut(err.Error(), "choose from: ")
	if !found {
		t.Fatal(err)
	}
	for kind := range strings.SplitSeq(known, ", ") {
		text := methodsOf(t, "system: {features: {preset: bands}, classifier: {type: "+kind+"}}")
		if strings.Contains(text, "by the classifier") || strings.Contains(text, "{") {
			t.Errorf("%s: %s", kind, text)
		}
	}
}

func TestEachFusedSystemIsDescribed(t *testing.T) {
	text := methodsOf(t, `
system:
  fuse:
    left: {audio: {channel: left}, features: {preset: bands}, classifier: {type: knn}, weight: 1}
    right: {audio: {channel: right}, features: {preset: bands}, classifier: {type: knn}, weight: 1}`)
	if strings.Count(text, "The features were") != 2 || !strings.Contains(text, "the right channel") {
		t.Error(text)
	}
}
