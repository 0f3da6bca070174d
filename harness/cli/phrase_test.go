package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"earmark/harness/audio"
)

func TestATakeThatLacksKeysIsRefusedByEveryCommand(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	earmark := func(arguments string) string {
		output, _ := command(dir, "earmark", strings.Fields(arguments)...).CombinedOutput() // a refusal is a failure
		return string(output)
	}
	earmark("simulate keystroke typists --users 2")
	err := os.WriteFile(filepath.Join(dir, "e.yaml"), []byte(`
dataset: {path: typists, select: {take: [1, 2, 3, 4, 5, 6]}}
protocol: {train: [1, 2, 3]}
system: {features: {preset: timings, presses: 8}, classifier: {type: knn}}`), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	// A training take and a test lose their last two keys.
	for _, take := range []string{"typists/user02/1/1.wav", "typists/user02/4/1.wav"} {
		presses := regexp.MustCompile(`(?m)^[\d.]+`).FindAllString(earmark("presses "+take), -1)
		recording, err := audio.Read(filepath.Join(dir, take), nil)
		if err != nil || len(presses) != 8 {
			t.Fatal(presses, err)
		}
		seventh, _ := strconv.ParseFloat(presses[6], 64)
		clear(recording.Channels[0][int((seventh-0.03)*float64(recording.Rate)):])
		if err := audio.WriteWAV(filepath.Join(dir, take), recording, ""); err != nil {
			t.Fatal(err)
		}
	}
	const refusal = "fewer than 8 presses heard"
	for _, out := range []string{"fresh", "cached"} {
		output := earmark("run e.yaml --no-report --out " + out)
		if strings.Count(output, "/1.wav ("+refusal) != 2 {
			t.Errorf("%s: %s", out, output)
		}
	}
	enrolled := earmark("enroll e.yaml --out e.model")
	for _, claim := range []string{"", " --claim user01", " --claim user02"} {
		output := earmark("identify e.model typists/user02/4/1.wav typists/user02/4/9.wav" + claim)
		if strings.Count(output, refusal) != 1 || !regexp.MustCompile(`9.wav .* score`).MatchString(output) {
			t.Errorf("%s%s", enrolled, output)
		}
	}
}
