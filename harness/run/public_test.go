package run_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/study"
)

// shipped runs an experiment on a public dataset, and skips without it.
func shipped(t *testing.T, name, data string, set ...string) *study.Result {
	t.Helper()
	if os.Getenv("EARMARK_DATA") == "" {
		t.Skip("EARMARK_DATA does not name the folder of public datasets")
	}
	e, err := experiment.Load(
		name,
		experiment.Overrides{Data: filepath.Join(os.Getenv("EARMARK_DATA"), data), Set: set},
	)
	must(t, err)
	found, err := try(parallel.WithWorkers(t.Context(), 2), e, engine.Options{})
	must(t, err)
	return found
}

// The expected values are from an independent implementation in NumPy.
func TestSkullConductOnRealEars(t *testing.T) {
	found := shipped(t, "ears", "ari-hpir", "sweep.protocol={a: {type: leave-one-user-out}, b: {}, c: {user_folds: 5}}")
	for i, row := range []map[string]float64{
		{"accuracy": 0.735, "open_set_eer": 0.372},
		{"accuracy": 0.734, "eer": 0.086},
		{"accuracy": 0.855, "eer": 0.085},
	} {
		for name, want := range row {
			if got := value(t, found.Points[i], name); math.Abs(got-want) > 0.01 {
				t.Errorf("row %d: %s is %.4f, want %.3f", i+1, name, got, want)
			}
		}
	}
}

// The experiments hold the expected values: HTK's own, and those of the paper's Table 2.
func TestPublishedFiguresAgree(t *testing.T) {
	for name, c := range map[string]struct {
		data    string
		figures int
	}{"digits": {"fsdd", 6}, "killourhy-maxion": {"cmu-keystroke/DSL-StrongPasswordData.csv", 9}} {
		found := shipped(t, name, c.data, "published.same_data=true")
		if len(found.Published) != c.figures ||
			slices.ContainsFunc(found.Published, func(p study.Published) bool { return p.Verdict != study.Agrees }) {
			t.Errorf("%s: %+v", name, found.Published)
		}
	}
}

func TestTheBestSystemsReachTheirTargets(t *testing.T) {
	const both = "system=[paper, best]"
	for _, c := range []struct {
		found       *study.Result
		metric      string
		paper, best float64
	}{
		{shipped(t, "ears-beyond", "ari-hpir", both), "eer", 0.085, 0.017},
		{shipped(t, "timing-beyond", "cmu-keystroke", both), "mean_user_eer", 0.098, 0.032},
	} {
		paper, best := value(t, c.found.Points[0], c.metric), value(t, c.found.Points[1], c.metric)
		if math.Abs(paper-c.paper) > 0.005 || best > c.best || c.found.Comparisons[0].P > 0.05 {
			t.Errorf("%s: paper %.4f, best %.4f, %+v", c.found.Name, paper, best, c.found.Comparisons)
		}
	}
}
