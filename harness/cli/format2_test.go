package cli_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachClassifiersModelOfFormat2KeepsItsDecisions(t *testing.T) {
	keepDecisions(t, "models2-each", 17, "u1")
}

// formatTwo copies into "old" a results folder that commit 523cebb wrote, with its data. Its figures, tables and page
// were deleted, and the folder of the data's path in run.json was changed. What that commit drew and exported from it
// is in testdata/format2-outputs.
func formatTwo(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "old"), os.DirFS("testdata/format2")))
	return dir
}

// metricValues reads a metrics.csv of that experiment: each row's value, by its sweep point and metric.
func metricValues(t *testing.T, text string) map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	value := slices.Index(rows[0], "value")
	values := map[string]string{}
	for _, row := range rows[1:] {
		values[strings.Join(row[:3], " ")] = row[value]
	}
	return values
}

func TestFormatTwoIsDrawnAndRepeated(t *testing.T) {
	t.Parallel()
	dir := formatTwo(t)
	wantOutput(t, dir, "run old/run.json --data old/table.csv --out new --no-report", "Six users")
	must(t, os.Remove(filepath.Join(dir, "old", "table.csv")))
	wantOutput(t, dir, "report old", "Six users")
	for _, folder := range []string{"old", "new"} {
		got := metricValues(t, contents(filepath.Join(dir, folder))["metrics.csv"])
		for row, want := range metricValues(t, contents("testdata/format2")["metrics.csv"]) {
			if got[row] != want {
				t.Errorf("%s: %s is %q, want %s", folder, row, got[row], want)
			}
		}
	}
	drawn, want := contents(filepath.Join(dir, "old")), contents("testdata/format2-outputs")
	for _, name := range []string{"map.csv", "cmc.csv"} { // from the observations, and from the scores
		if drawn["figures/"+name] != want[name] {
			t.Errorf("%s is\n%s\nwant\n%s", name, drawn["figures/"+name], want[name])
		}
	}
	if drawn["tables/by-group.csv"] == "" {
		t.Error("the labels of the takes were lost")
	}
}

func TestFormatTwoIsComparedAndExported(t *testing.T) {
	t.Parallel()
	dir := formatTwo(t)
	const point = " old@protocol=closed@system.classifier.distance="
	wantOutput(t, dir, "compare"+point+"manhattan"+point+"euclidean", "not significant")
	wantOutput(t, dir, "export old --format kaldi --at protocol=open --at system.classifier.distance=euclidean",
		contents("testdata/format2-outputs")["kaldi.txt"])
}
