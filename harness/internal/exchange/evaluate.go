package exchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// measure reads the files, and makes a run of them.
func measure(files []*file, how Reading) (*study.Result, error) {
	t, err := read(files, how)
	if err = cmp.Or(err, checkSubsets(files, how.Subset)); err != nil {
		return nil, err
	}
	format := cmp.Or(t.format, "the columns "+t.scheme.String())
	if how.Subset != "" {
		format += ", in the subset " + how.Subset
	}
	run := &study.Result{
		Name: "scores", Version: store.Version(), Metric: metric.EER, Options: metric.Defaults(),
		Methods: fmt.Sprintf("The scores were made by another tool, and were read as %s.", format),
	}
	run.Options.Headline = metric.EER
	if how.Distances {
		run.Methods += " They were declared to be distances, and were negated."
	}
	data := store.Data{
		Name: strings.Join(slice.Map(files, func(f *file) string { return filepath.Base(f.name) }), " and "),
	}
	for _, f := range files {
		data.Digest += fmt.Sprintf("%016x", f.hash.Sum64())
		data.Simulated = data.Simulated || f.simulated
		run.Warnings = append(run.Warnings, f.warnings...)
	}
	point, warnings, err := t.point(how, format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", data.Name, err)
	}
	point.Summary = point.Analyse().Summary(run.Options)
	data.Users, data.Takes = len(point.Scores.Users), len(point.Scores.Takes)
	run.Title, run.Data, run.Points = "Scores from "+data.Name, []store.Data{data}, []study.Point{point}
	run.Warnings = slices.Concat(run.Warnings, warnings, point.Summary.Warnings)
	if eer, _ := point.Summary.Find(metric.EER); eer.Value > 0.5 {
		run.Warnings = append(run.Warnings, reversed(how.Distances))
	}
	return run, nil
}

// point refuses trials that lack genuine or impostor scores, and warns of failed ones.
func (t *trials) point(how Reading, format string) (point study.Point, warnings []string, err error) {
	var usable, failed [score.Attack + 1]int
	count := func(kind score.Kind, values ...float64) {
		for _, value := range values {
			if math.IsInf(value, -1) {
				failed[kind]++
			} else {
				usable[kind]++
			}
		}
	}
	var unnamed metric.Scores
	if len(t.users) == 0 {
		point.Scores, unnamed = new(score.Set), t.unnamed()
	} else if point.Scores, err = t.set(cmp.Or(how.Lookalikes, t.lookalikes)); err != nil {
		return point, nil, err
	}
	count(score.Genuine, unnamed.Genuine...)
	count(score.Impostor, unnamed.Impostor...)
	count(score.Attack, slices.Concat(slices.Collect(maps.Values(unnamed.Attacks))...)...)
	for cell := range point.Scores.Cells() {
		count(cell.Kind, cell.Score)
	}
	if usable[score.Genuine] == 0 || usable[score.Impostor] == 0 {
		return point, nil, fmt.Errorf("read as %s, there are %d genuine and %d impostor scores, and an error rate "+
			"needs both; if that reading is wrong, name the columns with --columns",
			format, usable[score.Genuine], usable[score.Impostor])
	}
	if others := failed[score.Impostor] + failed[score.Attack]; failed[score.Genuine]+others > 0 {
		warnings = append(warnings, fmt.Sprintf("NaN and infinitely bad scores are failed trials. "+
			"The %d genuine ones count as rejected, where Bob would leave a NaN out; the %d others are left out",
			failed[score.Genuine], others))
	}
	if len(point.Scores.Users) == 0 {
		unnamed.Sort()
		point.Unnamed = metric.AnalyseScores(unnamed)
	}
	return point, warnings, nil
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
