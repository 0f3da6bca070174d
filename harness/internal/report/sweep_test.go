package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"earmark/harness/experiment"
	"earmark/harness/internal/report/chart"
)

func TestLayOut(t *testing.T) {
	names, numbers := func(n int) []string { return numbered("x", n) }, func(n int) []string { return numbered("", n) }
	for _, c := range []struct {
		values [][]string // of the keys a, b and c
		wish   experiment.Plot
		want   string // x, lines, panels, heat
	}{
		{[][]string{names(3)}, experiment.Plot{}, "a [] [] false"},
		{[][]string{names(3), numbers(2)}, experiment.Plot{}, "b [a] [] false"},
		{[][]string{names(2), numbers(5), numbers(4)}, experiment.Plot{}, "b [c] [a] false"},
		{[][]string{numbers(10), numbers(10)}, experiment.Plot{}, "a [b] [] true"},
		{[][]string{numbers(10), numbers(10)}, experiment.Plot{Lines: "a"}, "b [a] [] false"},
		{[][]string{numbers(20), numbers(20), numbers(20)}, experiment.Plot{}, "a [b c] [] true"},
		{[][]string{names(4), numbers(5), numbers(5)}, experiment.Plot{X: "c", Lines: "a", Panels: "b"},
			"c [a] [b] false"},
		{[][]string{names(4), numbers(5)}, experiment.Plot{X: "narrowed", Lines: "a", Panels: "b"}, "b [a] [] false"},
	} {
		var axes []axis
		for i, values := range c.values {
			axes = append(axes, axis{key: "abc"[i : i+1], values: values})
		}
		keys := func(axes []axis) (keys []string) {
			for _, a := range axes {
				keys = append(keys, a.key)
			}
			return keys
		}
		l := layOut(axes, c.wish)
		if got := fmt.Sprintf("%s %v %v %v", l.x.key, keys(l.lines), keys(l.panels), l.heat); got != c.want {
			t.Errorf("%v with %v: got %s, want %s", c.values, c.wish, got, c.want)
		}
	}
}

func TestScales(t *testing.T) {
	for values, want := range map[string]string{
		"23s 1s 50ms": "log X (s)", "0s 1s 2s": "linear X (s)",
		"64 128 256 512 1024": "log X", "1 2 3 4 5 6 7 8 9": "linear X",
		"-5dB 0dB 20dB": "linear X (dB)", "10% 50% selected": "linear X (%)",
		"1s onset": "names", "1s 5dB": "names", "nan inf": "names",
	} {
		got := "names"
		if scale := (axis{key: "x", values: strings.Fields(values)}).scale(); scale != nil {
			got = map[chart.Scale]string{chart.Linear: "linear ", chart.Log: "log "}[scale.Scale] + scale.Label
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestKeysAreLabelled(t *testing.T) {
	keys := []string{"test_audio.noise.snr", "system.classifier.type", "audio.length",
		"test_audio.length", "protocol.train_sessions"}
	want := []string{"SNR (dB)", "Classifier type", "Audio length", "Test audio length", "Train sessions"}
	for i, key := range keys {
		if got := withUnit(keyLabel(key, keys), key, "10"); got != want[i] {
			t.Errorf("got %q, want %q", got, want[i])
		}
	}
}

func TestGridIsDrawnAsFourPanels(t *testing.T) {
	run := gridRun()
	_, all := exhibits(t, run)
	figure := all["sweep"].Figure
	var titles []string
	for _, panel := range figure.Panels {
		titles = append(titles, panel.Title)
	}
	if !slices.Equal(titles, []string{"one session", "two sessions", "three sessions", "random (optimistic)"}) {
		t.Fatalf("the panels are %q", titles)
	}
	// The last key varies fastest, so the second protocol with 4 states of 256 is point 25 + 3*5 + 2.
	line, e := figure.Panels[1].Series[2], run.Points[42].Summary.Estimates[0]
	want := [2]float64{100 * e.Low, 100 * e.High}
	if line.Name != "256" || line.Points[3] != (chart.XY{X: 4, Y: 100 * e.Value}) || line.Bars[3] != want {
		t.Errorf("line %s has %v with %v, want %v", line.Name, line.Points[3], line.Bars[3], e)
	}
	best := run.Detail("") // of the first protocol
	ring := figure.Panels[0].Series[5]
	if ring.Name != bestName || ring.Points[0].Y != 100*run.Points[best].Summary.Estimates[0].Value {
		t.Errorf("the best point is not ringed: %v", ring)
	}
}
