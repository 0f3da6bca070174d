package cli_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var races = flag.Int("races", 6, "how often commands race for one folder")

// tinyStudy writes e.yaml and its table.
func tinyStudy(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	const experiment = "dataset: {path: table.csv}\nsystem: {classifier: {type: knn}}\n"
	must(t, os.WriteFile(filepath.Join(dir, "e.yaml"), []byte(experiment), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "table.csv"), []byte(contents("testdata/format2")["table.csv"]), 0o666))
	return dir
}

// atOnce starts earmark once for each line. It returns what each printed, or an empty text where it failed in that way.
func atOnce(t *testing.T, dir, refusal string, lines ...string) []string {
	t.Helper()
	outputs := make([]string, len(lines))
	var running sync.WaitGroup
	for i, line := range lines {
		running.Go(func() {
			output, err := command(dir, "earmark", strings.Fields(line)...).CombinedOutput()
			if err == nil {
				outputs[i] = string(output)
			} else if refusal == "" || !strings.Contains(string(output), refusal) {
				t.Errorf("%s: %v\n%s", line, err, output)
			}
		})
	}
	running.Wait()
	return outputs
}

func TestThreeRunsForOneFolderLoseNothing(t *testing.T) {
	t.Parallel()
	dir := tinyStudy(t)
	run := func(k int, out string) string {
		return fmt.Sprintf("run e.yaml --no-report --no-cache --set system.classifier.k=%d --out %s", k, out)
	}
	atOnce(t, dir, "", run(1, "alone1"), run(2, "alone2"), run(3, "alone3"))
	for race := range *races {
		out := filepath.Join(dir, "race", "out")
		must(t, os.RemoveAll(filepath.Dir(out)))
		lines, want := []string{run(1, out), run(2, out), run(3, out)}, map[string]string{}
		switch race % 3 { // the folder is new, or empty, or holds results and the user's own file
		case 1:
			must(t, os.MkdirAll(out, 0o777))
		case 2:
			must(t, os.CopyFS(out, os.DirFS(filepath.Join(dir, "alone1"))))
			want["out/notes.txt"] = "mine"
			must(t, os.WriteFile(filepath.Join(out, "notes.txt"), []byte("mine"), 0o666))
			lines = append(lines, "export --format pyeer "+out)
		}
		atOnce(t, dir, "", lines...)
		got := contents(filepath.Dir(out))
		for k := 1; k <= 3; k++ {
			alone := contents(filepath.Join(dir, fmt.Sprint("alone", k)))
			for _, place := range []string{"out/", "out/earlier/1/", "out/earlier/2/", "out/earlier/3/"} {
				for name, content := range alone {
					if got[place+"run.json"] == alone["run.json"] {
						want[place+name] = content
					}
				}
			}
			if !slices.Contains(slices.Collect(maps.Values(want)), alone["scores.zip"]) {
				t.Errorf("race %d lost run %d", race, k)
			}
		}
		maps.DeleteFunc(got, func(name, _ string) bool { return strings.HasPrefix(name, "out/export/") })
		if !maps.Equal(got, want) {
			t.Fatalf("race %d left %v, want %v", race, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
	}
}

func TestOtherCommandsForOnePlace(t *testing.T) {
	t.Parallel()
	dir := tinyStudy(t)
	outputs := atOnce(t, dir, "", "enroll e.yaml --far 10%", "enroll e.yaml --far 20%")
	if strings.Count(outputs[0]+outputs[1], "replaces the earlier model") != 1 {
		t.Errorf("one model replaced the other, which exactly one command has to say:\n%s", outputs)
	}
	outputs = atOnce(t, dir, "overwrites nothing", "prepare e.yaml --out p", "prepare e.yaml --out p")
	if (outputs[0] == "") == (outputs[1] == "") {
		t.Errorf("exactly one may fill the folder:\n%s", outputs)
	}
	atOnce(t, dir, "", "run e.yaml --no-report --out r")
	settings := []string{"title=Marker", "metrics.prior=0.0123"}
	outputs = atOnce(t, dir, "another command changed", "report r --set "+settings[0], "report r --set "+settings[1])
	for i, setting := range settings {
		_, value, _ := strings.Cut(setting, "=")
		if kept := strings.Contains(contents(filepath.Join(dir, "r"))["run.json"], value); kept != (outputs[i] != "") {
			t.Errorf("%s: kept is %v after %q", setting, kept, outputs[i])
		}
	}
}
