package cli_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"earmark/harness/cli"
)

// answer is one line of "identify --json".
type answer struct {
	File, User, Claim, Reason string
	With                      []string
	Accepted                  bool
	Score                     *float64
	Threshold                 float64
}

func readAnswers(t *testing.T, lines []byte) (answers []answer) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var a answer
		must(t, json.Unmarshal(line, &a))
		answers = append(answers, a)
	}
	return answers
}

// agrees allows a score the rounding of another processor's float32 kernels. All else must be equal.
func (a answer) agrees(want answer) bool {
	if a.Score != nil && want.Score != nil && math.Abs(*a.Score-*want.Score) <= 1e-3*max(1, math.Abs(*want.Score)) {
		a.Score = want.Score
	}
	return reflect.DeepEqual(a, want)
}

func TestModelsOfFormat1KeepTheirDecisions(t *testing.T) { keepDecisions(t, "models1", 17, "u1") }

func TestModelsOfFormat2KeepTheirDecisions(t *testing.T) { keepDecisions(t, "models2", 3, "user01") }

// keepDecisions expects the answers of the version that wrote the models; see the folder's README.md.
func keepDecisions(t *testing.T, folder string, count int, claim string) {
	t.Chdir(filepath.Join("testdata", folder))
	models, _ := filepath.Glob("*.model")
	if len(models) != count {
		t.Fatalf("found %d models, want %d", len(models), count)
	}
	for _, model := range models {
		t.Run(model, func(t *testing.T) {
			lines, err := os.ReadFile(strings.TrimSuffix(model, ".model") + ".jsonl")
			must(t, err)
			want := readAnswers(t, lines)
			args := append([]string{"identify", model, "--json"}, filesOf(want)...)
			var stdout, stderr bytes.Buffer
			identified := cli.Run(t.Context(), args, &stdout, &stderr)
			claimed := cli.Run(t.Context(), append(args, "--claim", claim), &stdout, &stderr)
			got := readAnswers(t, stdout.Bytes())
			if identified != 0 || claimed != 1 || len(got) != len(want) {
				t.Fatalf("exit statuses %d and %d, with %d of %d answers\n%s",
					identified, claimed, len(got), len(want), &stderr)
			}
			for i := range want {
				if !got[i].agrees(want[i]) {
					t.Errorf("got  %s\nwant %s", lineOf(stdout.Bytes(), i), lineOf(lines, i))
				}
			}
		})
	}
}

func lineOf(lines []byte, i int) []byte { return bytes.Split(lines, []byte("\n"))[i] }

// filesOf lists the files that the answers are about, once each. A table's row is named FILE:LINE.
func filesOf(answers []answer) (files []string) {
	seen := map[string]bool{}
	for _, a := range answers {
		for _, name := range append([]string{a.File}, a.With...) {
			file, _, _ := strings.Cut(name, ":")
			if !seen[file] {
				files = append(files, file)
			}
			seen[file] = true
		}
	}
	return files
}
