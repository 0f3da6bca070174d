package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"testing"

	"earmark/harness/cli"
)

// The expected answers are those of the release that wrote the model; see testdata/README.md.
func TestAPlugInsModelOfFormat1KeepsItsDecisions(t *testing.T) {
	type answer struct {
		File, User, Claim, Reason string
		Accepted                  bool
		Score, Threshold          float64
	}
	t.Chdir("testdata")
	lines, err := os.ReadFile("box.jsonl")
	if err != nil || len(lines) == 0 {
		t.Fatal("no expected answers:", err)
	}
	for line := range bytes.Lines(lines) {
		var got, want answer
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		args := []string{"identify", "box.model", want.File, "--json"}
		if want.Claim != "" {
			args = append(args, "--claim", want.Claim)
		}
		var output bytes.Buffer
		cli.Run(t.Context(), args, &output, &output)
		err := json.Unmarshal(output.Bytes(), &got)
		if math.Abs(got.Score-want.Score) < 1e-6 {
			got.Score = want.Score
		}
		if err != nil || got != want {
			t.Errorf("got  %swant %s", &output, line)
		}
	}
}
