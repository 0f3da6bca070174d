package report

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func files(t testing.TB, run *study.Result, workers int) []store.File {
	t.Helper()
	all, err := Files(parallel.WithWorkers(context.Background(), workers), run)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func isText(file store.File) bool {
	return path.Ext(file.Name) != ".png" && path.Ext(file.Name) != ".pdf"
}

var oddOnce = sync.OnceValues(func() ([]store.File, error) {
	return Files(parallel.WithWorkers(context.Background(), 8), oddRun())
})

func oddFiles(t *testing.T) []store.File {
	t.Helper()
	all, err := oddOnce()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// exhibits builds a run's tables and figures without drawing them.
func exhibits(t *testing.T, run *study.Result) (names []string, byName map[string]*exhibit) {
	t.Helper()
	sections, err := newReport(run).sections(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	byName = map[string]*exhibit{}
	for _, s := range sections {
		for _, e := range s.Exhibits {
			names, byName[e.Name] = append(names, e.Name), e
		}
	}
	return names, byName
}

func TestEachRunGetsTheExhibitsThatItsScoresAllow(t *testing.T) {
	for name, c := range map[string]struct {
		run  *study.Result
		want string
	}{
		"leave one user out": {lengthsRun(), "headline published roc-open-set roc det scores thresholds-open-set " +
			"thresholds cmc confusion confused-pairs folds errors-by-session errors-by-user " +
			"psd psd-sessions bands take sweep further"},
		"pruned": {gridRun(), "headline pruning confusion confused-pairs folds errors-by-session errors-by-user " +
			"psd psd-sessions bands take sweep further"},
		"scores": {scoresRun(1000), "headline further roc det scores thresholds"},
	} {
		if names, _ := exhibits(t, c.run); strings.Join(names, " ") != c.want {
			t.Errorf("%s: got  %s\nwant %s", name, strings.Join(names, " "), c.want)
		}
	}
}

func TestSameBytesWithAnyNumberOfWorkers(t *testing.T) {
	t.Parallel()
	alone, shared := files(t, oddRun(), 1), oddFiles(t)
	if len(alone) != len(shared) {
		t.Fatalf("%d files, then %d", len(alone), len(shared))
	}
	for i, file := range alone {
		if file.Name != shared[i].Name || !bytes.Equal(file.Data, shared[i].Data) {
			t.Errorf("%s differs", file.Name)
		}
	}
}

func TestSimulatedDataIsNamedEverywhere(t *testing.T) {
	for _, file := range oddFiles(t) {
		if isText(file) && !bytes.Contains(file.Data, []byte("simulated")) {
			t.Errorf("%s does not say simulated", file.Name)
		}
	}
	for _, file := range files(t, scoresRun(100), 2) {
		if bytes.Contains(file.Data, []byte("simulated")) {
			t.Errorf("%s calls real scores simulated", file.Name)
		}
	}
}

func TestOddNamesStayText(t *testing.T) {
	for _, file := range oddFiles(t) {
		if !filepath.IsLocal(file.Name) || strings.Trim(file.Name, "abcdefghijklmnopqrstuvwxyz-./") != "" {
			t.Errorf("a file is named %q", file.Name)
		}
		switch path.Ext(file.Name) {
		case ".svg":
			if err := xml.Unmarshal(file.Data, &struct{}{}); err != nil {
				t.Errorf("%s: %v", file.Name, err)
			}
			fallthrough
		case ".html", ".md":
			if bytes.Contains(file.Data, []byte("<script>")) || bytes.ContainsAny(file.Data, "\a\x1b") {
				t.Errorf("%s holds a name as markup or as a control code", file.Name)
			}
		}
	}
}

func TestTablesCompileWithPdflatex(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed")
	}
	t.Parallel()
	source := []byte(`\documentclass[a4paper]{article}\usepackage{booktabs}` +
		`\setlength{\textwidth}{16cm}\begin{document}` + "\n")
	for _, file := range oddFiles(t) {
		if path.Ext(file.Name) == ".tex" {
			source = append(append(source, file.Data...), "\\clearpage\n"...)
		}
	}
	_, crowd := exhibits(t, crowdRun(100))
	source = append(append(source, crowd["errors-by-user"].Table.LaTeX()...), `\end{document}`...)
	command := exec.CommandContext(t.Context(), "pdflatex",
		"-draftmode", "-interaction=nonstopmode", "-halt-on-error", "tables.tex")
	command.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(command.Dir, "tables.tex"), source, 0o600); err != nil {
		t.Fatal(err)
	}
	log, err := command.CombinedOutput()
	if err != nil || bytes.Contains(log, []byte("Overfull")) || bytes.Contains(log, []byte("Float too large")) {
		t.Errorf("%v\n%s", err, log)
	}
}

func TestRunsWithLittleToShow(t *testing.T) {
	t.Parallel()
	run := recipe{users: []string{"a", "b"}, sessions: 2, takes: 1, sound: 2,
		keys: []string{"n"}, values: [][]string{{"1", "2"}}}.run()
	for i, fill := range []float64{math.Inf(-1), 0} { // every trial fails; every score ties
		point := &run.Points[i]
		for _, table := range point.Scores.Tables {
			for i := range table.Scores {
				table.Scores[i] = fill
			}
		}
		point.Summary = metric.Summarise(point.Scores, metric.Defaults())
	}
	for _, spectrum := range run.Sounds.Spectra {
		clear(spectrum.Density)
	}
	silence := audio.Signal{Rate: 100, Samples: make([]float32, 9)}
	run.Sounds.Example = study.NewExample("", silence, feature.NewMatrix(2, 3))
	for _, n := range []string{"1", "2"} {
		run.Layout.Detail = experiment.Among{{Name: "n", Value: []string{n}}}
		for _, file := range files(t, run, 2) {
			if isText(file) && regexp.MustCompile("NaN|Inf").Match(file.Data) {
				t.Errorf("point %s: %s holds NaN or Inf", n, file.Name)
			}
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Files(ctx, scoresRun(100)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDetailAvoidsFlatteredPoints(t *testing.T) {
	point := func(value string, accuracy float64) study.Point {
		return study.Point{Values: []string{value}, Findings: findingsAt(value),
			Summary: metric.Summary{Estimates: []metric.Estimate{{Name: metric.Accuracy, Value: accuracy}}}}
	}
	run := &study.Result{Keys: []string{"system"}, Metric: metric.Accuracy,
		Points: []study.Point{point("one", 0.8), point("random", 0.99), point("two", 0.9), point("three", 0.85)}}
	if got := newReport(run).detail; got != 2 {
		t.Errorf("got point %d, want the best that keeps sessions apart", got)
	}
	run.Points, run.Choices = append(run.Points, point(study.Selected, 0.7)), []study.Choice{{Point: 4}}
	if got := newReport(run).detail; got != 4 {
		t.Errorf("got point %d, want the selected one", got)
	}
}

func BenchmarkFiles(b *testing.B) {
	for _, c := range []struct {
		name string
		run  func() *study.Result
	}{
		{"seven lengths", lengthsRun},
		{"grid of 100", gridRun},
		{"500 points", func() *study.Result { return wideRun(numbered("", 10), numbered("x", 10), numbered("", 5)) }},
		{"100 users", func() *study.Result { return crowdRun(100) }},
		{"1000 users", func() *study.Result { return crowdRun(1000) }},
		{"10M trials", func() *study.Result { return scoresRun(10_000_000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			run := c.run()
			for b.Loop() {
				b.ReportMetric(float64(len(files(b, run, 2)[0].Data))/1e6, "MB/page")
			}
		})
	}
}
