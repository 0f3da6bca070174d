package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// formatOne copies a results folder that the first release wrote, with its data, into "old". Only the
// folder of the data's path in run.json was changed since.
func formatOne(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "old"), os.DirFS("testdata/format1")))
	return dir
}

// wantOutput runs earmark, and wants it to print each phrase.
func wantOutput(t *testing.T, dir, args string, phrases ...string) {
	t.Helper()
	output, err := command(dir, "earmark", strings.Fields(args)...).CombinedOutput()
	for _, phrase := range phrases {
		if err != nil || !strings.Contains(string(output), phrase) {
			t.Fatalf("earmark %s: %v, want %q in\n%s", args, err, phrase, output)
		}
	}
}

// By hand: ann's takes are (0, 0) and (3, 4), and cat's first is (20, 0).
func TestFormatOneExportsAndRepeats(t *testing.T) {
	dir := formatOne(t)
	wantOutput(t, dir, "run old/run.json --data old/table.csv --out new --no-report", "Four users")
	for _, folder := range []string{"old", "new"} {
		wantOutput(t, dir, "export --format bob --at system.classifier.distance=manhattan "+folder, ",-7\n", ",-21\n")
		wantOutput(t, dir, "export --format kaldi --at system.classifier.distance=euclidean "+folder, "-5 target\n")
	}
}

func TestFormatOneIsDrawnWithoutItsData(t *testing.T) {
	dir := formatOne(t)
	before := contents(filepath.Join(dir, "old"))
	wantOutput(t, dir, "report old", "Differences from the baseline", "Moved earlier files")
	wantOutput(t, dir, "report old --set title=Again", "Again")
	after := contents(filepath.Join(dir, "old"))
	for _, name := range []string{"run.json", "metrics.csv", "scores.zip"} {
		if after["earlier/1/"+name] != before[name] {
			t.Errorf("%s was not kept", name)
		}
	}
	if !strings.Contains(after["tables/folds.csv"], "\neuclidean,train 2,100.0,") || after["figures/det.png"] == "" {
		t.Errorf("no DET, or these results by fold:\n%s", after["tables/folds.csv"])
	}
}
