package exchange

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/score"
)

var oddUsers = []string{"#1", "../x", "<script>", "=1+1", `a "b", c`, "a b", "a%20b", "c_d%"}

// twoFolds tests every take against two models of each user. One test failed.
func twoFolds(separation float64) *score.Set {
	set, r := &score.Set{Users: oddUsers}, parallel.Random(1)
	for i := range 10 * len(oddUsers) {
		set.Takes = append(set.Takes, score.Take{Path: oddUsers[i/10] + "/" + strconv.Itoa(i%9) + ".wav", User: i / 10,
			Session: "-5"})
	}
	for fold := range 2 {
		table := score.Table{Name: "train " + strconv.Itoa(fold+1)}
		for user := range oddUsers {
			table.Models = append(table.Models, score.Model{User: user, ID: 10*fold + user})
		}
		for i, take := range set.Takes {
			table.Tests = append(table.Tests, score.Test{Takes: []int{i}, User: i / 10})
			for range oddUsers {
				table.Scores = append(table.Scores, r.NormFloat64())
			}
			table.Row(i)[take.User] += separation
		}
		set.Tables = append(set.Tables, table)
	}
	copy(set.Tables[0].Row(0), slices.Repeat([]float64{math.Inf(-1)}, len(oddUsers)))
	return set
}

// results stores a simulated sweep of two points.
func results(t *testing.T, first *score.Set) string {
	var content bytes.Buffer
	folder, keys := t.TempDir(), []string{"audio.length"}
	if err := errors.Join(store.WriteScores(&content, []store.Labelled{
		{Keys: keys, Values: []string{"1s"}, Simulated: true, Set: first},
		{Keys: keys, Values: []string{"=../x"}, Simulated: true, Set: twoFolds(1)},
	}), os.WriteFile(filepath.Join(folder, store.ScoresName), content.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func mustExport(t *testing.T, request Request) (paths []string, stream string) {
	t.Helper()
	var out strings.Builder
	done, err := Export(t.Context(), request, &out)
	if err != nil || !strings.Contains(strings.Join(done.Warnings, ""), "simulated") {
		t.Fatal(done, err)
	}
	return done.Paths, out.String()
}

var firstPoint = []string{"audio.length=1s"}

func TestExportsReadBackTheSame(t *testing.T) {
	set := twoFolds(2)
	folder, want := results(t, set), metric.Summarise(set, metric.Defaults())
	for format, readings := range map[string][][]int{"csv": {{0}}, "bob": {{0}, {1}}, "kaldi": {{0}, {1, 2}},
		"pyeer": {{0, 1}}} {
		paths, _ := mustExport(t, Request{folder, format, firstPoint, t.TempDir()})
		for _, reading := range readings {
			files := paths[reading[0] : reading[len(reading)-1]+1]
			run, names := evaluate(t, files, false), []string{metric.EER, metric.AUC}
			if format == "bob" || format == "csv" {
				names = append(names, metric.Accuracy, metric.MeanUserEER)
			}
			if format == "bob" {
				if users := slices.Sorted(slices.Values(run.Points[0].Scores.Users)); !slices.Equal(users, oddUsers) {
					t.Errorf("%s: the users are %q", files, users)
				}
			}
			for _, name := range names {
				if e, _ := want.Find(name); !(math.Abs(value(run, name)-e.Value) < 1e-12) || !run.Simulated() {
					t.Errorf("%s: %s is %v, want %v, from simulated data", files, name, value(run, name), e.Value)
				}
			}
		}
	}
}

func TestKaldiAgreesUnlessScoresTie(t *testing.T) {
	if _, err := exec.LookPath("compute-eer"); err != nil {
		t.Skip("Kaldi's compute-eer is not on the PATH")
	}
	difference := func(set *score.Set) float64 {
		_, stream := mustExport(t, Request{Results: results(t, set), Format: "kaldi", At: firstPoint})
		kaldi := exec.Command("compute-eer", "-")
		kaldi.Stdin = strings.NewReader(stream)
		printed, runErr := kaldi.Output()
		percent, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
		if runErr != nil || err != nil {
			t.Fatal(runErr, err)
		}
		eer, _ := metric.Value(set, metric.EER, metric.Defaults())
		return math.Abs(percent/100 - eer)
	}
	const oneTrial = 1.0 / 160
	set := twoFolds(2)
	if got := difference(set); got > oneTrial {
		t.Errorf("Kaldi's EER is %v off", got)
	}
	for _, table := range set.Tables {
		for i, value := range table.Scores {
			table.Scores[i] = math.Round(value)
		}
	}
	if got := difference(set); got < 5*oneTrial {
		t.Errorf("with ties Kaldi's EER is only %v off, and the manual's caution can go", got)
	}
}

func TestPlainCSVHoldsTheSweepAndNoFormula(t *testing.T) {
	_, stream := mustExport(t, Request{Results: results(t, twoFolds(2)), Format: "csv"})
	records, err := csv.NewReader(strings.NewReader(stream)).ReadAll()
	if err != nil || len(records) != 1+2*2*80*8 {
		t.Fatal(len(records), err)
	}
	for row, want := range map[int]string{
		0:               "audio.length|fold|path|session|user|claimed|genuine|score|simulated|take|attack",
		1:               "1s|train 1|#1/0.wav|-5|#1|#1|true|-inf|true",
		1280 + 30*8 + 4: "'=../x|train 1|'=1+1/3.wav|-5|'=1+1|'=1+1|true|",
	} {
		if got := strings.Join(records[row], "|"); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLabelsAttemptsAndAttacksAreExported(t *testing.T) {
	set := twoFolds(2)
	for i := range set.Takes {
		set.Takes[i].Take, set.Takes[i].Labels = strconv.Itoa(i), map[string]string{"posture": "sitting", "score": "x"}
	}
	set.Tables = set.Tables[:1]
	set.Tables[0].Tests[1] = score.Test{Takes: []int{1, 2}, User: 1, Attack: "replay", Claims: score.Own}
	set.Tables[0].Row(1)[1] = 9
	folder := results(t, set)
	_, stream := mustExport(t, Request{Results: folder, Format: "csv"})
	for _, want := range []string{
		",simulated,take,attack,posture,label_score\n",
		"\n1s,train 1,#1/1.wav + #1/2.wav,-5,#1,../x,false,9,true,1 + 2,replay,sitting,x\n",
	} {
		if !strings.Contains(stream, want) {
			t.Errorf("the export lacks %q", want)
		}
	}
	for _, format := range []string{"csv", "bob"} {
		paths, _ := mustExport(t, Request{folder, format, firstPoint, t.TempDir()})
		run := evaluate(t, paths[:1], false)
		accuracy, _ := metric.AccuracyOf(set)
		if value(run, "attack_rate_replay") != 1 || !near(value(run, metric.Accuracy), accuracy.Value) {
			t.Errorf("%s: got %+v", format, run.Points[0].Summary)
		}
	}
}

func TestSweepGoesToFilesThatAreNeverOverwritten(t *testing.T) {
	folder := results(t, twoFolds(2))
	request := Request{Results: folder, Format: "pyeer"}
	paths, stream := mustExport(t, request)
	want := filepath.Join(folder, "export", "simulated-pyeer-2--..-x.genuine.txt")
	if len(paths) != 4 || paths[2] != want || stream != "" {
		t.Fatalf("wrote %q", paths)
	}
	mustExport(t, request) // the same content is no conflict
	if err := os.WriteFile(paths[1], []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := Export(t.Context(), request, nil)
	content, _ := os.ReadFile(paths[1])
	if err == nil || !strings.Contains(err.Error(), paths[1]) || string(content) != "mine" {
		t.Errorf("got %v, and left %.20q", err, content)
	}
}

func TestExportRefusals(t *testing.T) {
	winners := twoFolds(2)
	winners.WinnerOnly = true
	folder, out := results(t, winners), t.TempDir()
	broken := t.TempDir()
	if err := os.WriteFile(filepath.Join(broken, store.ScoresName), []byte("text"), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, request := range map[string]Request{
		"is not a format":     {Results: folder, Format: "xml"},
		"audio.length=1s":     {Results: folder, Format: "csv", At: []string{"audio.length=2s"}},
		"search: exact":       {Results: folder, Format: "bob", Out: out},
		"`earmark run` wrote": {Results: out, Format: "csv"},
		"is damaged":          {Results: broken, Format: "csv"},
	} {
		if _, err := Export(t.Context(), request, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if left, _ := os.ReadDir(out); len(left) > 0 {
		t.Errorf("a refusal left %v", left)
	}
}

func TestAtTakesAnySpellingOfAValue(t *testing.T) {
	folder := results(t, twoFolds(2))
	_, want := mustExport(t, Request{folder, "csv", firstPoint, ""})
	if _, got := mustExport(t, Request{folder, "csv", []string{"audio.length=1000ms"}, ""}); got != want {
		t.Error("1000ms chose other points than 1s")
	}
}

func TestWrongFilesGetTheirRemedy(t *testing.T) {
	paths, _ := mustExport(t, Request{results(t, twoFolds(2)), "csv", nil, t.TempDir()})
	_, err := Evaluate(t.Context(), paths, Reading{})
	if err == nil || !strings.Contains(err.Error(), "--at audio.length=1s") {
		t.Error("a whole sweep:", err)
	}
	_, err = Export(t.Context(), Request{Results: paths[0], Format: "csv"}, nil)
	if err == nil || !strings.Contains(err.Error(), "name the results folder") {
		t.Error("not results:", err)
	}
}

func TestGapsInAnExportAreNoted(t *testing.T) {
	const whole = "fold,path,session,user,claimed,genuine,score,simulated\n" +
		"1,a.wav,2,a,a,true,2,false\n1,a.wav,2,a,b,false,1,false\n2,b.wav,1,b,b,true,3,false\n"
	for text, warnings := range map[string]int{whole: 0, whole + "1,b.wav,2,b,b,true,3,false\n": 1} {
		imported, err := Evaluate(t.Context(), save(t, text), Reading{})
		if err != nil || strings.Count(fmt.Sprint(imported.Warnings), "fewer of a fold") != warnings {
			t.Error(text, imported, err)
		}
	}
}
