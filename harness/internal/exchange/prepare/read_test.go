package prepare_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/dataset"
	"earmark/harness/internal/exchange/prepare"
	"earmark/harness/protocol"
)

// Two users with odd names enrol one take each, and test another.
var (
	roster = protocol.NewRoster([]dataset.Take{{User: "007"}, {User: "007"}, {User: "=a, b"}, {User: "=a, b"}})
	fold   = protocol.NewFold([]protocol.Member{
		{User: 0, Train: []int{0}, Test: []int{1}, Impostor: []int{1}},
		{User: 1, Train: []int{2}, Test: []int{3}, Impostor: []int{3}},
	}, nil)
)

const clean = "fold,id,claimed,score\nF,1,007,1.5\nF,1,\"'=a, b\",-2\nF,3,007,-1e999\nF,3,\"'=a, b\",4e-3\n"

func scoresIn(t *testing.T, text string) ([]float64, error) {
	path := filepath.Join(t.TempDir(), "trials.csv")
	text = strings.ReplaceAll(text, "F", prepare.Subject{Roster: roster}.FoldID(fold))
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	trials, err := prepare.ReadTrials(path)
	if err != nil {
		return nil, err
	}
	return trials.Scores(prepare.Subject{Roster: roster}, fold)
}

func TestTrialsAreReadAsProgramsSaveThem(t *testing.T) {
	for program, text := range map[string]string{
		"prepare": clean,
		"pandas": ",fold,id,claimed,score\n0,F.0,3.0,\"=a, b\",0.004\n1,F.0,3.0,7,-inf\n" +
			"2,F.0,1.0,7,1.5\n3,F.0,1.0,\"=a, b\",-2.0\n",
		"a spreadsheet": "\ufeffScore;Claimed;ID;fold\r\n1,5;007;1;F\r\n-2;=a, b;1;F\r\n" +
			"-Inf;007;3;F\r\n0,004;=a, b;3;F\r\n",
	} {
		got, err := scoresIn(t, text)
		if err != nil || !slices.Equal(got, []float64{1.5, -2, math.Inf(-1), 0.004}) {
			t.Errorf("%s: got %v, %v", program, got, err)
		}
	}
}

func FuzzTrials(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		scores, err := scoresIn(t, text)
		isBad := func(score float64) bool { return math.IsNaN(score) || math.IsInf(score, 1) }
		if err == nil && (len(scores) != 4 || slices.ContainsFunc(scores, isBad)) {
			t.Errorf("got %v", scores)
		}
	})
}
