package enrol

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/testenv"
	"earmark/harness/internal/engine"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Each of three users gives one test. Their best scores as strangers are 4, 2 and 3.
func threeUsers(genuine float64) *score.Set {
	table := score.Table{Scores: []float64{genuine, 4, 1, 2, genuine, 0, 3, 1, genuine}}
	for user := range 3 {
		table.Models = append(table.Models, score.Model{User: user, ID: user})
		table.Tests = append(table.Tests, score.Test{Takes: []int{user}, User: user})
	}
	return &score.Set{Users: []string{"a", "b", "c"}, Takes: make([]score.Take, 3), Tables: []score.Table{table}}
}

// By hand: without a, b or c the highest score is 1, 3 or 4, whose jackknife error is √(2/3 × 14/3) = √28 / 3.
func TestTheMarginIsAJackknifeErrorOverUsers(t *testing.T) {
	_, identifications := attemptsOf(threeUsers(0))
	for genuine, want := range map[float64]float64{100: 4 + math.Sqrt(28)/3, 6: 5, 0: 4 + math.Sqrt(28)/3} {
		if got := leastThreshold(identifications, []float64{genuine}, 3, 0.01, 1); math.Abs(got-want) > 1e-12 {
			t.Errorf("with a genuine score of %v: got %v, want %v", genuine, got, want)
		}
	}
}

var draws = flag.Int("draws", 4, "how often typists are drawn for each system")

func TestTheFARHoldsForTypistsWhoWereNeverSeen(t *testing.T) {
	const far, enrolled = 0.01, 12
	text, err := os.ReadFile(filepath.Join(testenv.PublicData(t, "cmu-keystroke"), "DSL-StrongPasswordData.csv"))
	must(t, err)
	lines := strings.SplitAfter(string(text), "\n")
	dir := t.TempDir()
	// write keeps some typists' takes from one on. Each typist has 400, and the last 50 are their last session.
	write := func(name string, typists []int, from, to int) string {
		rows := []string{lines[0]}
		for _, typist := range slices.Sorted(slices.Values(typists)) {
			rows = append(rows, lines[1+400*typist:][from:to]...)
		}
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(rows, "")), 0o666))
		return filepath.Join(dir, name)
	}
	for _, classifier := range []string{
		"{type: knn}", "{type: template, scale: mad}", "{type: student-t}", "{type: lda}", "{type: svm}",
	} {
		var identified, claimed, rejected float64
		random := rand.New(rand.NewPCG(1, 2))
		for range *draws {
			typists := random.Perm(51)
			write("users.csv", typists[:enrolled], 250, 400)
			yaml := fmt.Sprintf("dataset: {path: users.csv}\nsystem: {classifier: %s}", classifier)
			e, err := experiment.Parse("e", []byte(yaml), setting.Source{Name: "e", Dir: dir}, experiment.Overrides{})
			must(t, err)
			m, err := Enrol(t.Context(), e, nil, far, engine.Options{})
			must(t, err)
			strangers, err := m.Present([]string{write("strangers.csv", typists[enrolled:], 375, 400)})
			must(t, err)
			accepted := func(claim string) (share float64) {
				decisions, err := m.Decide(t.Context(), strangers, claim)
				must(t, err)
				for _, d := range decisions {
					if d.Accepted {
						share += 1 / float64(len(decisions)**draws)
					}
				}
				return share
			}
			identified, rejected = identified+accepted(""), rejected+m.Thresholds.Identify.FRR.Value/float64(*draws)
			for _, user := range m.Users {
				claimed += accepted(user) / enrolled
			}
		}
		t.Logf("%s: FAR %.4f with a claim; without, %.4f at an FRR of %.2f", classifier, claimed, identified, rejected)
		// A few draws give the mean no closer than this.
		if most := far * (1 + 1/math.Sqrt(float64(*draws))); identified > most || claimed > most {
			t.Errorf("%s lets in too many", classifier)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
