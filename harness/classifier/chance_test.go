package classifier_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/run"
	"earmark/harness/setting"
)

// registeredTypes reads the classifiers' names from the schema, so that a new one is tested too.
func registeredTypes() (names []string) {
	for _, name := range setting.Schema[classifier.Settings]("").Properties["type"].Enum {
		if name != "digraph" { // which reads only key logs
			names = append(names, fmt.Sprint(name))
		}
	}
	return names
}

// writeResponses writes impulse responses of 6 people, as 2 sessions of 10 takes for each of 6 users.
// If shuffled, each session's responses are dealt out to the users at random.
func writeResponses(t *testing.T, shuffled bool) (dir string) {
	const users, takes, taps = 6, 10, 16
	dir = t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	for session := range 2 {
		places := random.Perm(users * takes)
		for i, place := range places {
			if !shuffled {
				place = i
			}
			person, response := rand.New(rand.NewPCG(uint64(i/takes), 3)), []float32{0.9}
			for range taps {
				response = append(response, float32(0.05*person.NormFloat64()+0.02*random.NormFloat64()))
			}
			path := filepath.Join(dir, fmt.Sprintf("u%d/%d/%d.wav", place/takes, session+1, place%takes+1))
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				t.Fatal(err)
			}
			recording := audio.Recording{Rate: 8000, Channels: [][]float32{response}}
			if err := audio.WriteFloatWAV(path, recording, ""); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func runEveryClassifier(t *testing.T, dir string, protocols ...string) []run.Point {
	t.Helper()
	text := fmt.Sprintf(`
dataset: {path: ., render: {probe: white, length: 100ms}}
system: {features: {preset: response, filters: 8}}
sweep: {system.classifier.type: [%s], protocol: {%s}}`,
		strings.Join(registeredTypes(), ", "), strings.Join(protocols, ", "))
	e, err := experiment.Parse("e", []byte(text), setting.Source{Name: "e.yaml", Dir: dir}, experiment.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := run.NewPlan(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Run(t.Context(), run.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Points) < 12*len(protocols) {
		t.Fatalf("only %d points ran", len(result.Points))
	}
	return result.Points
}

func TestWithLabelsShuffledEveryClassifierFallsToChance(t *testing.T) {
	for _, point := range runEveryClassifier(t, writeResponses(t, false), "sessions: {}") {
		if accuracy, _ := point.Summary.Find("accuracy"); !(accuracy.Value > 0.8) {
			t.Errorf("%v: the accuracy is %.2f before shuffling", point.Values, accuracy.Value)
		}
	}
	points := runEveryClassifier(t, writeResponses(t, true),
		"sessions: {}",
		"sessions with background: {user_folds: 2}",
		"strangers: {type: leave-one-user-out}",
		"strangers with background: {type: leave-one-user-out, user_folds: 2}",
		"random: {type: random-split, repeats: 3}",
		"random with background: {type: random-split, repeats: 3, user_folds: 2}")
	for _, point := range points {
		// One test of 120 is 0.008, and the standard error of either figure is up to 0.05.
		accuracy, _ := point.Summary.Find("accuracy")
		if !(math.Abs(accuracy.Value-point.Summary.Chance) < 0.15) {
			t.Errorf("%v: the accuracy is %.2f, and chance %.2f", point.Values, accuracy.Value, point.Summary.Chance)
		}
		if eer, ok := point.Summary.Find("eer"); ok && !(math.Abs(eer.Value-0.5) < 0.15) {
			t.Errorf("%v: the EER is %.2f", point.Values, eer.Value)
		}
	}
}
