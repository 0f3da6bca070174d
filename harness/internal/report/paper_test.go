package report

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/study"
)

// namedRun has participants' names wherever a run can hold them.
func namedRun() *study.Result {
	names := []string{"Anna Maria", "Li", "Zoë", "bartek", "bartek2", "7"}
	run := recipe{users: names, sessions: 2, takes: 2, sound: 1,
		keys: []string{"dataset.exclude"}, values: [][]string{{"Li", "bartek"}}}.run()
	run.Name, run.Title, run.Methods = "bartek-pilot", "Zoë and Li", "Only takes with user Anna Maria were used."
	run.Experiment, run.Warnings = "dataset: {exclude: Withdrawn}", []string{"Withdrawn/1.wav is silent"}
	run.Data[0].Name, run.Data[0].Credit = "data_bartek", "Thanks to Zoë."
	run.Points[0].NotAcquired, run.Points[0].Absent = []string{"BARTEK/1.wav (silence)"}, []string{"Li (train 1)"}
	run.Map = &study.Map{Takes: []study.MappedTake{
		{Path: "BARTEK/2.wav", User: "bartek", Session: "bartek1"},
		{Path: "ANNA.wav", User: names[0], At: [2]float64{1, 1}},
	}}
	run.Sounds.Responses = &study.Responses{Hz: []float64{1e3, 2e3}, Users: names[:1], Gains: [][]float64{{0, 1}}}
	run.Sounds.Presses = &study.Presses{Path: "BARTEK/3.wav", Outline: run.Sounds.Example.Outline}
	run.Options.By = []string{"user", "met bartek"}
	for _, point := range run.Points {
		for i := range point.Scores.Takes {
			point.Scores.Takes[i].Labels = map[string]string{"met bartek": names[i%4]}
		}
	}
	return run
}

func TestPseudonymsLeaveNoNameInAnyFile(t *testing.T) {
	run := namedRun()
	run.Layout.Pseudonyms = true
	found := map[string]string{}
	for _, file := range files(t, run, 2) {
		text := file.Name
		if isText(file) {
			text += string(bytes.ReplaceAll(file.Data, []byte("Liberation"), nil)) // the font
			found[file.Name] = string(file.Data)
		}
		for _, name := range []string{"Anna", "ANNA", "Li ", "Li,", "Li<", "Zoë", "bartek", "BARTEK", "Withdrawn"} {
			if strings.Contains(text, name) {
				t.Errorf("%s holds %q", file.Name, name)
			}
		}
	}
	for _, name := range []string{"tables/by-user.csv", "tables/errors-by-user.tex", "figures/confusion.svg"} {
		if !strings.Contains(found[name], "P1") || !strings.Contains(found[name], "P6") {
			t.Errorf("%s lacks the pseudonyms", name)
		}
	}
	if !strings.Contains(found["report.html"], "This run has 1 warning") {
		t.Error("the page hides that there is a warning")
	}
	if before := namedRun(); !slices.Equal(run.Points[0].Scores.Users, before.Points[0].Scores.Users) ||
		!slices.Equal(run.Warnings, before.Warnings) || run.Map.Takes[0] != before.Map.Takes[0] {
		t.Error("what is stored has changed")
	}
}

func TestCurvesHaveTheirBandAndEER(t *testing.T) {
	run := scoresRun(2000)
	run.Layout.Band = new(true)
	_, byName := exhibits(t, run)
	for _, name := range []string{"roc", "det"} {
		curve := byName[name].Figure.Panels[0].Series[1]
		if want := "EER " + percent(run.Points[0].Summary.Estimates[0].Value) + " %"; curve.Aside != want {
			t.Errorf("the legend of %s has %q, want %q", name, curve.Aside, want)
		}
		for i, point := range curve.Band.Points {
			if bar := curve.Band.Bars[i]; bar[0] > point.Y || bar[1] < point.Y || bar[0] == bar[1] {
				t.Errorf("%s: the band at %v is %v", name, point, bar)
			}
		}
	}
}

func TestALongTableIsLabelledOnce(t *testing.T) {
	for _, file := range files(t, crowdRun(40), 2) {
		if strings.HasSuffix(file.Name, ".tex") {
			name := strings.TrimSuffix(strings.TrimPrefix(file.Name, "tables/"), ".tex")
			if bytes.Count(file.Data, []byte(`\label{tab:made-up:`+name+"}")) != 1 {
				t.Errorf("%s lacks its label, or repeats it", file.Name)
			}
		}
	}
}
