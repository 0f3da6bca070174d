package exchange

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// Evaluate measures the scores that [Import] reads, as a run of one point.
func Evaluate(ctx context.Context, paths []string, how Reading) (*study.Result, error) {
	imported, err := Import(ctx, paths, how)
	if err != nil {
		return nil, err
	}
	options := metric.Defaults()
	options.Headline = metric.EER
	set, name := imported.Set, strings.Join(slice.Map(paths, filepath.Base), " and ")
	point := study.Point{Scores: set}
	if len(set.Users) == 0 {
		imported.Unnamed.Sort()
		point.Unnamed = metric.AnalyseScores(imported.Unnamed)
	}
	summary := point.Analyse().Summary(options)
	point.Summary = summary
	run := &study.Result{
		Name: "scores", Title: "Scores from " + name, Version: store.Version(), Metric: options.Headline,
		Options: options,
		Methods: fmt.Sprintf("The scores were made by another tool, and were read as %s.", imported.Format),
		Data: []store.Data{{
			Name: name, Digest: imported.Digest, Simulated: imported.Simulated, Users: len(set.Users),
			Takes: len(set.Takes),
		}},
		Points:   []study.Point{point},
		Warnings: append(imported.Warnings, summary.Warnings...),
	}
	if how.Distances {
		run.Methods += " They were declared to be distances, and were negated."
	}
	if eer, _ := summary.Find(metric.EER); eer.Value > 0.5 {
		run.Warnings = append(run.Warnings, reversed(how.Distances))
	}
	return run, nil
}

func reversed(distances bool) string {
	const warning = "the scores look reversed, since impostors do better than genuine users; "
	if distances {
		return warning + "leave out --distances if larger means more alike"
	}
	return warning + "pass --distances if smaller means more alike, give the genuine file first, " +
		"and label genuine trials 1"
}

// JSON has each of the run's metrics under its name, and the ends of its interval under
// NAME_low and NAME_high. An operating point that is not reached is null.
func JSON(run *study.Result) (string, error) {
	summary := run.Points[0].Summary
	notes := map[string]string{}
	object := map[string]any{
		"genuine_trials": summary.Genuine, "impostor_trials": summary.Impostor, "users": run.Data[0].Users,
		"simulated": run.Simulated(), "method": run.Methods, "notes": notes,
		"warnings": append([]string{}, run.Warnings...),
	}
	for _, e := range summary.Estimates {
		for suffix, value := range map[string]float64{"": e.Value, "_low": e.Low, "_high": e.High} {
			object[e.Name+suffix] = value
			if math.IsNaN(value) {
				object[e.Name+suffix] = nil
			}
		}
		if metric.IsMeanOverUsers(e.Name) {
			object[e.Name+"_sd"] = e.SD
		}
		if e.Note != "" {
			notes[e.Name] = e.Note
		}
	}
	text, err := json.MarshalIndent(object, "", "  ")
	return string(text) + "\n", err
}
