package study

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// NamedRun is an earlier run, and what the user calls it.
type NamedRun struct {
	Name string
	*Result
}

// CompareRuns sets the later runs' points against those of the first that have the same values for the swept
// keys that both have. The result has one point for each that takes part. Without a metric, it is the first
// run's headline.
func CompareRuns(ctx context.Context, runs []NamedRun, name string, margin float64) (*Result, error) {
	for _, run := range runs {
		run.Points[0].kept = nil
	}
	baseline := runs[0]
	all := &Result{
		Name: "comparison", Title: "Comparison with " + baseline.Name, Version: store.Version(),
		Keys: []string{"run"}, Options: baseline.Options, Data: slices.Clone(baseline.Data), Margin: margin,
	}
	place := map[*Point]int{}
	add := func(run NamedRun, point int) int {
		if _, added := place[&run.Points[point]]; !added {
			place[&run.Points[point]] = len(all.Points)
			all.Points = append(all.Points, run.pointUnder(point, all.Options))
		}
		return place[&run.Points[point]]
	}
	var pairs []Comparison
	for _, run := range runs[1:] {
		if err := all.checkUsers(run, baseline); err != nil {
			return nil, err
		}
		before := len(pairs)
		for b := range baseline.Points {
			for p := range run.Points {
				if sameValues(run.Result, p, baseline.Result, b) {
					pairs = append(pairs, Comparison{Baseline: add(baseline, b), Point: add(run, p)})
				}
			}
		}
		if len(pairs) == before {
			return nil, fmt.Errorf("%s and %s sweep the same key, but share no value of it; "+
				"choose a point of each, as in %s@KEY=VALUE", baseline.Name, run.Name, run.Name)
		}
		for _, data := range run.Data {
			if !slices.ContainsFunc(all.Data, func(listed store.Data) bool { return reflect.DeepEqual(listed, data) }) {
				all.Data = append(all.Data, data)
			}
		}
	}
	all.chooseHeadline(cmp.Or(name, baseline.Metric))
	if name != "" && all.Metric != name {
		return nil, cmp.Or(metric.CheckName(name, all.Options), fmt.Errorf("not all of these runs give %s", name))
	}
	fallback := metric.EER
	if name != "" {
		fallback = ""
	}
	options := slices.Repeat([]metric.Options{all.Options}, len(all.Points))
	if err := all.compare(ctx, pairs, fallback, options); err != nil {
		return nil, err
	}
	if len(all.Comparisons) == 0 {
		return nil, fmt.Errorf("nothing can be compared: %s", strings.Join(all.Warnings, "; "))
	}
	opening := []string{"Earlier runs were compared by their stored scores, paired by user."}
	all.Methods = strings.Join(slices.Concat(opening, all.marginSentences(), all.findingSentences()), " ")
	return all, nil
}

// shortLabel follows a run's name with the values that tell a point from the run's others, as in ": mfcc, k = 3".
func (run NamedRun) shortLabel(point int) string {
	var parts []string
	for k, value := range run.Points[point].Values {
		if !slices.ContainsFunc(run.Points, func(p Point) bool { return p.Values[k] != value }) {
			continue
		}
		if IsUncut(run.Keys[k], value) {
			value = WholeTake
		} else if _, err := setting.ParseNumber(value); err == nil {
			value = run.Keys[k][strings.LastIndex(run.Keys[k], ".")+1:] + " = " + value
		}
		parts = append(parts, value)
	}
	return strings.TrimSuffix(run.Name+": "+strings.Join(parts, ", "), ": ")
}

// pointUnder names a point after its run, and measures it with those options.
func (run NamedRun) pointUnder(i int, options metric.Options) Point {
	point := run.Points[i]
	point.Origin = strings.TrimSpace(run.Name + " " + Label(run.Keys, point.Values))
	point.Values = []string{run.shortLabel(i)}
	if setting.Key(run.Options) != setting.Key(options) {
		point.Summary = metric.Summarise(point.Scores, options)
	}
	return point
}

func sameValues(a *Result, pointOfA int, b *Result, pointOfB int) bool {
	for i, key := range a.Keys {
		j := slices.Index(b.Keys, key)
		if j >= 0 && !setting.SameValue(a.Points[pointOfA].Values[i], b.Points[pointOfB].Values[j]) {
			return false
		}
	}
	return true
}

// checkUsers refuses runs that share no users, and warns where the pairing is partial or in doubt.
func (r *Result) checkUsers(run, baseline NamedRun) error {
	ours, theirs := run.users(), baseline.users()
	either := len(slice.Distinct(slices.Concat(ours, theirs)))
	shared := len(ours) + len(theirs) - either
	both := baseline.Name + " and " + run.Name
	sameData := slices.ContainsFunc(run.Data, func(a store.Data) bool {
		return slices.ContainsFunc(baseline.Data, func(b store.Data) bool { return a.Digest == b.Digest })
	})
	switch {
	case shared == 0:
		return fmt.Errorf("%s share no users, so nothing can be paired; run both on the same people", both)
	case shared < either:
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"%s share only %d of their %d users, so a difference may come from the people", both, shared, either))
	case !sameData:
		r.Warnings = append(r.Warnings,
			both+" did not read the same sound, keys or values; users of the same name count as one person")
	}
	return nil
}

// users lists those who were tested, who may be fewer than the data has.
func (r *Result) users() (tested []string) {
	for _, point := range r.Points {
		for _, table := range point.Scores.Tables {
			names := slice.Map(table.Tests, func(test score.Test) string { return point.Scores.Users[test.User] })
			tested = slice.Distinct(append(tested, names...))
		}
	}
	return tested
}

// At keeps the one or more points that have these values, each given as KEY=VALUE, and drops those keys.
func (r *Result) At(conditions []string) (*Result, error) {
	narrowed := *r
	for _, condition := range conditions {
		key, value, _ := strings.Cut(condition, "=")
		k := slices.Index(narrowed.Keys, key)
		if k < 0 {
			return nil, fmt.Errorf("%s is not among the swept keys, which are: %s", key, strings.Join(r.Keys, ", "))
		}
		var points []Point
		for _, point := range narrowed.Points {
			if setting.SameValue(point.Values[k], value) {
				point.Values = slices.Delete(slices.Clone(point.Values), k, k+1)
				points = append(points, point)
			}
		}
		if points == nil {
			values := slice.Distinct(slice.Map(narrowed.Points, func(p Point) string { return p.Values[k] }))
			return nil, fmt.Errorf("no point has %s; the values are %s", condition, strings.Join(values, ", "))
		}
		narrowed.Keys, narrowed.Points = slices.Delete(slices.Clone(narrowed.Keys), k, k+1), points
	}
	return &narrowed, nil
}
