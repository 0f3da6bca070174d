package report

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"earmark/harness/experiment"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
	"earmark/harness/score"
)

func TestASweepOfAnySizeCanHaveItsCurves(t *testing.T) {
	curves := func(run *study.Result) (n int) {
		_, all := exhibits(t, run)
		for _, panel := range all["roc"].Figure.Panels {
			if len(panel.Series) > 1+chart.Colours {
				t.Errorf("a panel has %d lines", len(panel.Series))
			}
			if !panel.Zoom {
				n += len(panel.Series) - 1 // the diagonal
			}
		}
		return n
	}
	if got := curves(wideRun(numbered("x", 15), numbered("", 2))); got != 30 {
		t.Errorf("30 points have %d curves", got)
	}
	run := wideRun(numbered("", 9), numbered("", 8))
	run.Layout.Points = []experiment.Among{{}}
	if got := curves(run); got != 72 {
		t.Errorf("72 points have %d curves", got)
	}
	run.Layout.Points = []experiment.Among{{{Name: "a.first", Value: []string{"2", "3"}}}}
	if got := curves(run); got != 16 {
		t.Errorf("16 picked points have %d curves", got)
	}
}

// Normal scores 3 deviations apart have an EER of 6.7 %, and an FRR of 60 % at an FAR of 0.06 %.
func TestTheDETFillsItsFrame(t *testing.T) {
	_, all := exhibits(t, scoresRun(100_000))
	panel := all["det"].Figure.Panels[0]
	for _, axis := range []chart.Axis{panel.X, panel.Y} {
		if axis.Min < 0.02 || axis.Min > 0.1 || axis.Max != 60 {
			t.Errorf("%s runs from %v to %v", axis.Label, axis.Min, axis.Max)
		}
	}
}

func TestAFiguresDataIsWhatItShows(t *testing.T) {
	run := lengthsRun()
	_, all := exhibits(t, run)
	data, _ := all["sweep"].Figure.Render(chart.CSV)
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	heads := []string{"Audio length (s)", "Accuracy (%)", "Accuracy (%) low", "Accuracy (%) high"}
	if err != nil || !slices.Equal(rows[0][2:6], heads) {
		t.Fatalf("%v\n%s", err, data)
	}
	shortest := run.Points[6].Summary.Estimates[0]
	for i, want := range []float64{0.05, 100 * shortest.Value, 100 * shortest.Low, 100 * shortest.High} {
		if got, _ := strconv.ParseFloat(rows[1][2+i], 64); !scalar.EqualWithinRel(got, want, 1e-7) {
			t.Errorf("%s is %v, want %v", rows[0][2+i], got, want)
		}
	}
}

func TestALeaderboardRanksThePoints(t *testing.T) {
	run := smallRun()
	run.Layout.Leaderboard = true
	wantPhrases(t, run, "Leaderboard, by accuracy")
	var order []string
	table := newReport(run).headline().Table
	for row := range table.Len() {
		order = append(order, table.Columns[0].Shown(row)+" "+table.Columns[1].Shown(row))
	}
	if !slices.Equal(order, []string{"20dB 1", "=1+1 2", "-5dB 3"}) {
		t.Errorf("got %q", order)
	}
}

func TestAttacksAndLabelsAreShown(t *testing.T) {
	run := recipe{users: numbered("u", 4), sessions: 2, takes: 4}.run()
	point := &run.Points[0]
	for i := range point.Scores.Takes {
		point.Scores.Takes[i].Labels = map[string]string{"../Posture": []string{"sitting", "walking"}[i%2]}
	}
	for i := range 4 {
		test := &point.Scores.Tables[0].Tests[4*i]
		test.Attack, test.Claims = "replay", score.Own
	}
	run.Options.By = []string{"../Posture"}
	point.Summary = metric.Summarise(point.Scores, run.Options)
	wantPhrases(t, run, "An attack rate is", "SD is the standard deviation over users")
	_, all := exhibits(t, run)
	series := all["scores"].Figure.Panels[0].Series
	if !slices.ContainsFunc(series, func(s chart.Series) bool { return s.Name == "replay" }) {
		t.Error("the attacks' scores are not drawn")
	}
	if table := all["by-posture"]; table == nil || !strings.Contains(string(table.Table.CSV()), "\nwalking,") {
		t.Error("there is no table by posture")
	}
}

func TestPanelsOfTwoKeysMakeAGrid(t *testing.T) {
	axes := []axis{{values: numbered("", 5)}, {values: numbered("", 3)}}
	if got := panelColumns(15, axes); got != 3 {
		t.Errorf("5 by 3 panels have %d columns", got)
	}
}

func TestADETNamesASystemThatLeavesNoCurve(t *testing.T) {
	found := newReport(scoresRun(100))
	if err := found.analyse(t.Context()); err != nil {
		t.Fatal(err)
	}
	found.curves["det"][0] = chart.Series{Points: []chart.XY{{Y: 100}, {}, {X: 100}}}
	if name := found.det().Figure.Panels[0].Series[1].Name; name != "(no errors)" {
		t.Errorf("the legend has %q", name)
	}
}

func TestTheWholeTakeIsNotDrawnAsTheShortest(t *testing.T) {
	_, all := exhibits(t, recipe{users: numbered("u", 3), sessions: 2, takes: 2,
		keys: []string{"test_audio.length"}, values: [][]string{{"0s", "1s", "50ms"}}}.run())
	if names := all["sweep"].Figure.Panels[0].X.Names; !slices.Equal(names, []string{"50ms", "1s", "whole take"}) {
		t.Errorf("the axis has %q", names)
	}
}
