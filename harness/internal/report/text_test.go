package report

import (
	"math"
	"strings"
	"testing"
	"unicode"

	"github.com/mattn/go-runewidth"

	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// smallRun has figures that were typed in, not measured.
func smallRun() *study.Result {
	accuracy := func(value, low, high float64) metric.Estimate {
		return metric.Estimate{Name: metric.Accuracy, Value: value, Low: low, High: high, Trials: 100}
	}
	point := func(value string, estimates ...metric.Estimate) study.Point {
		summary := metric.Summary{Estimates: estimates, Enrolled: 10, Chance: 0.1}
		return study.Point{Values: []string{value}, Summary: summary}
	}
	run := &study.Result{Title: "Noise", Keys: []string{"audio.snr"}, Metric: metric.Accuracy, Points: []study.Point{
		point("20dB", accuracy(0.97, 0.9, 0.995)),
		point("-5dB", accuracy(0.5, 0.25, 0.75), metric.Estimate{
			Name: "far_at_tar_97", Value: math.NaN(), Low: math.NaN(), High: math.NaN(),
			Trials: 900, Note: metric.NotReached}),
		point("=1+1", accuracy(0.96, 0.88, 0.99)),
	}}
	run.Points[0].Control, run.Points[2].Findings = &metric.Estimate{Value: 0.125}, findingsAt("random")
	run.Points[0].QuietControl = &metric.Estimate{Value: 0.82}
	run.Published = []study.Published{{Value: 0.9062, Tolerance: 0.005,
		Measured: accuracy(0.97, 0.9, 0.995), Verdict: study.Differs}}
	run.Comparisons = []study.Comparison{
		{Point: 1, Difference: metric.Difference{Estimate: accuracy(-0.47, -0.7, -0.2), P: 0.0004}},
		{Point: 2, Difference: metric.Difference{Estimate: accuracy(-0.01, -0.05, 0.03), P: 0.6}},
	}
	return run
}

func TestMetrics(t *testing.T) {
	want := `audio.snr,metric,value,low,high,trials,enrolled,chance,control,simulated,optimistic,note,quiet_control,sd
20dB,accuracy,0.97,0.9,0.995,100,10,0.1,0.125,false,false,,0.82,
-5dB,accuracy,0.5,0.25,0.75,100,10,0.1,,false,false,,,
-5dB,far_at_tar_97,,,,900,,,,false,false,not reached,,
'=1+1,accuracy,0.96,0.88,0.99,100,10,0.1,,false,true,takes of one session are in both training and test,,
`
	if file := Metrics(smallRun()); file.Name != "metrics.csv" || string(file.Data) != want {
		t.Errorf("%s:\n%s", file.Name, file.Data)
	}
}

func wantPhrases(t *testing.T, run *study.Result, phrases ...string) {
	t.Helper()
	text := FullText(run)
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is missing from\n%s", phrase, text)
		}
	}
}

func TestText(t *testing.T) {
	wantPhrases(t, smallRun(),
		"20dB 97.0 [90.0, 99.5] 10 10.0 12.5 82.0(!)", "(!) Background noise alone",
		"=1+1† 96.0", "† Optimistic",
		"90.62 0.5 97.00 [90.00, 99.50] differs",
		"-47.0 [-70.0, -20.0] <0.001 worse", "0.600 not significant", "does not prove that there is none")
}

func TestSimulatedDataGetsNoVerdict(t *testing.T) {
	run := smallRun()
	run.Data = []store.Data{{Simulated: true}}
	wantPhrases(t, run, "90.62 97.0 [90.0, 99.5] for reference", "simulated data cannot reproduce them")
	if strings.Contains(Text(run), "differs") {
		t.Error("simulated data got a verdict")
	}
}

func TestALowerErrorIsBetter(t *testing.T) {
	run := smallRun()
	for i := range run.Comparisons {
		run.Comparisons[i].Name = metric.EER
	}
	wantPhrases(t, run, "SNR = -5 dB -47.0 [-70.0, -20.0] <0.001 better")
}

func TestTextOfChoicesFailuresAndPruning(t *testing.T) {
	run := smallRun()
	run.Points[2].Values = []string{study.Selected}
	run.Choices = []study.Choice{{Point: 2, Chosen: 1}, {Point: 2, Group: 1}}
	run.Points[1].NotAcquired = []string{"ann/1/1.wav", "ann/1/2.wav"}
	run.Points[1].NotEnrolled = []string{"ann (train 1)"}
	run.Points[0].Checked, run.Points[0].Agreed, run.Points[1].Checked, run.Points[1].Agreed = 100, 100, 100, 98
	wantPhrases(t, run, "1 SNR = -5 dB", "2 SNR = 20 dB", "-5dB 2 1",
		"Failures to enrol: these users", "200 198 99.0 98.0")
}

func TestATerminalGetsOnlyTheMetricsThatWereAskedFor(t *testing.T) {
	run := smallRun()
	run.Options = metric.Defaults()
	if text := Text(run); strings.Contains(text, "TAR") {
		t.Errorf("nobody asked for a TAR:\n%s", text)
	}
	run.Options.TAR = []float64{0.97, 0.9}
	if text := Text(run); !strings.Contains(text, "TAR 97") {
		t.Errorf("the TAR is missing:\n%s", text)
	}
}

func TestTextFitsATerminal(t *testing.T) {
	for _, run := range []*study.Result{oddRun(), lengthsRun(), scoresRun(100)} {
		for line := range strings.SplitSeq(Text(run), "\n") {
			if runewidth.StringWidth(line) > terminalWidth+2 || strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("too wide, or holding a control code: %q", line)
			}
		}
	}
}

func TestRareErrorsAreNotRoundedAway(t *testing.T) {
	for _, c := range []struct {
		value, low, high float64
		want             [3]string
	}{
		{0.9996, 0.99, 0.99999, [3]string{"99.96", "99.00", "100.00"}},
		{0, 0, 0.00003, [3]string{"0.000", "0.000", "0.003"}},
		{1, 0.9, 1, [3]string{"100.0", "90.0", "100.0"}},
	} {
		cell := measured(metric.Estimate{Name: metric.EER, Value: c.value, Low: c.low, High: c.high})
		if got := [3]string{cell.Value, cell.Aside[0], cell.Aside[1]}; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestDataLineLeavesOutUnknownCounts(t *testing.T) {
	for want, data := range map[string]store.Data{
		"Data: a.txt.":                  {Name: "a.txt"},
		"Data: a.txt; 2 users, 1 take.": {Name: "a.txt", Users: 2, Takes: 1},
	} {
		if got := describe(data); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
