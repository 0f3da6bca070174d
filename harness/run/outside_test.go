package run_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"earmark/harness/internal/engine"
	"earmark/harness/internal/store/npy"
)

func readCSV(t *testing.T, dir, name string) [][]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	must(t, err)
	return rows[1:]
}

// nearestOutside prepares an experiment, and fills in 1NN from the files alone. It returns the lines of trials.csv.
func nearestOutside(t *testing.T, dir, yaml string, forFusion bool) []string {
	t.Helper()
	handover, err := engine.Prepare(t.Context(), parse(t, dir, yaml), forFusion, engine.Options{})
	must(t, err)
	out := filepath.Join(t.TempDir(), "prepared")
	_, err = handover.Write(out)
	must(t, err)
	file, err := os.ReadFile(filepath.Join(out, "features.npy"))
	must(t, err)
	features, err := npy.DecodeRows[float32](file)
	must(t, err)

	takes, enrolled := readCSV(t, out, "takes.csv"), map[[2]string][]int{}
	for _, row := range readCSV(t, out, "folds.csv") {
		if id, _ := strconv.Atoi(row[1]); row[2] == "train" {
			key := [2]string{row[0], takes[id][2]}
			enrolled[key] = append(enrolled[key], id)
		}
	}
	lines := []string{"fold,id,claimed,score"}
	for _, row := range readCSV(t, out, "trials.csv") {
		test, _ := strconv.Atoi(row[1])
		nearest := math.Inf(1)
		for _, id := range enrolled[[2]string{row[0], row[2]}] {
			distance := 0.0
			for i, x := range features[id] {
				distance += math.Abs(float64(x - features[test][i]))
			}
			nearest = min(nearest, distance)
		}
		if row[3] == "" {
			row[3] = fmt.Sprint(-nearest)
		}
		lines = append(lines, strings.Join(row, ","))
	}
	writeFile(t, dir, "trials.csv", strings.Join(lines, "\n"))
	return lines
}

func TestNearestNeighboursComputedOutsideGiveTheMetricsOfKNN(t *testing.T) {
	table, sounds := writeTable(t, 8, 2, 6, 1, 0.5, 1), writeSounds(t, voice)
	writeSound(t, sounds, "u0/2/1.wav", rate, make([]float32, rate/2))
	for _, c := range []struct{ dir, yaml string }{
		{table, onTable},
		{table, onTable + "protocol: {type: leave-one-user-out}"},
		{table, onTable + "protocol: {user_folds: 2, train_takes: 2, users: 6, repeats: 3, attempts: 2}"},
		{table, onTable + "protocol: {type: random-split, repeats: 2}"},
		{table, onTable + "protocol: {train: [1], impostors: {sessions: [1], takes: 2}}"},
		{sounds, onSound},
	} {
		nearestOutside(t, c.dir, c.yaml, false)
		inside := evaluate(t, c.dir, c.yaml)
		outside := evaluate(t, c.dir, c.yaml, "system={scores: "+c.dir+"/trials.csv}")
		for _, want := range inside.Points[0].Summary.Estimates {
			got, _ := outside.Points[0].Summary.Find(want.Name)
			if fmt.Sprintf("%.6v", got) != fmt.Sprintf("%.6v", want) {
				t.Errorf("%s: %+v outside, %+v inside", c.yaml, got, want)
			}
		}
	}
}

func TestOutsideScoresAreOptimisticUnlessTheImpostorsAreDeclaredUnseen(t *testing.T) {
	dir := writeTable(t, 4, 2, 3, 1, 0.5, 1)
	nearestOutside(t, dir, onTable, false)
	for declared, want := range map[string]bool{"false": true, "true": false} {
		system := "system={scores: " + dir + "/trials.csv, unseen_impostors: " + declared + "}"
		point := evaluate(t, dir, onTable, system).Points[0]
		if got := point.Optimism("eer") != nil; got != want || point.Optimism("accuracy") != nil {
			t.Errorf("unseen_impostors: %s: the findings are %v", declared, point.Findings)
		}
	}
}

func TestOutsideScoresFuseLikeAnyOthers(t *testing.T) {
	const fusion = "system={fuse: {a: {%s}, b: {classifier: {type: template}}}}"
	dir := writeTable(t, 12, 2, 6, 1, 0.5, 1)
	for _, protocol := range []string{"{}", "{user_folds: 3}", "{type: leave-one-user-out, train: [1]}"} {
		yaml, scores := onTable+"protocol: "+protocol, "scores: "+dir+"/trials.csv"
		nearestOutside(t, dir, yaml, false)
		_, err := try(t.Context(), parse(t, dir, yaml, fmt.Sprintf(fusion, scores)), engine.Options{})
		if err == nil || !strings.Contains(err.Error(), "--for-fusion") {
			t.Errorf("%s: got %v", protocol, err)
		}
		nearestOutside(t, dir, yaml, true)
		evaluate(t, dir, yaml, "system={"+scores+"}") // which needs no inner folds, and allows them
		outside := evaluate(t, dir, yaml, fmt.Sprintf(fusion, scores)).Points[0]
		inside := evaluate(t, dir, yaml, fmt.Sprintf(fusion, "classifier: {type: knn}")).Points[0]
		if got, want := value(t, outside, "eer"), value(t, inside, "eer"); math.Abs(got-want) > 1e-6 {
			t.Errorf("%s: an EER of %v outside, and %v inside", protocol, got, want)
		}
	}
}

// With three groups, an inner fold has the users and tests of an outer one, but only half of its background.
func TestInnerFoldsDoNotReplaceTheScoresOfOuterOnes(t *testing.T) {
	const protocol = "protocol: {train: [1], user_folds: 3}"
	dir := writeTable(t, 12, 2, 6, 1, 0.5, 1)
	outer := len(nearestOutside(t, dir, onTable+protocol, false))
	lines := nearestOutside(t, dir, onTable+protocol, true)
	for i := 1; i < outer; i++ {
		lines[i] = lines[i][:strings.LastIndex(lines[i], ",")] + ",-inf"
	}
	writeFile(t, dir, "trials.csv", strings.Join(lines, "\n"))
	fusion := "system={fuse: {a: {scores: " + dir + "/trials.csv}, b: {classifier: {type: template}}}}"
	for _, table := range evaluate(t, dir, onTable+protocol, fusion).Points[0].Scores.Tables {
		if got := slices.Max(table.Scores); !math.IsInf(got, -1) {
			t.Errorf("%s has the score %v", table.Name, got)
		}
	}
}

func TestOutsideDistancesAreWarnedOf(t *testing.T) {
	const outside = "dataset: {path: table.csv}\nsystem: {scores: trials.csv}\n"
	dir := writeTable(t, 3, 2, 4, 3, 0, 1)
	scores := strings.Join(nearestOutside(t, dir, onTable, false), "\n")
	for text, want := range map[string]bool{scores: false, strings.ReplaceAll(scores, ",-", ","): true} {
		writeFile(t, dir, "trials.csv", text)
		if found := evaluate(t, dir, outside); warned(found, "looks reversed") != want {
			t.Errorf("reversed is %v, and the warnings are %q", want, found.Warnings)
		}
	}
}

func TestTrialsThatAreMissingDoubledOrOfOtherFoldsAreRefused(t *testing.T) {
	const protocol = "protocol: {train_takes: 2}\n"
	const outside = "dataset: {path: table.csv}\nsystem: {scores: trials.csv}\n"
	dir := writeTable(t, 3, 2, 4, 1, 0, 1)
	lines := nearestOutside(t, dir, onTable+protocol, false)
	wantError(t, dir, outside+protocol+"seed: 2", "trials.csv:2", "prepare it again")
	withFirst := func(change func(cells []string)) []string {
		cells := strings.Split(lines[1], ",")
		change(cells)
		return slices.Concat(lines[:1], []string{strings.Join(cells, ",")}, lines[2:])
	}
	for want, changed := range map[string][]string{
		"is missing":      lines[:len(lines)-1],
		"also on line 2":  append(slices.Clone(lines), lines[1]),
		"has no trial":    withFirst(func(cells []string) { cells[2] = "nobody" }),
		`the score is ""`: withFirst(func(cells []string) { cells[3] = "" }),
		`is "nan"`:        withFirst(func(cells []string) { cells[3] = "nan" }),
		`no column`:       slices.Concat([]string{"fold,id,claimed,distance"}, lines[1:]),
	} {
		writeFile(t, dir, "trials.csv", strings.Join(changed, "\n"))
		wantError(t, dir, outside+protocol, "trials.csv", want)
	}
}
