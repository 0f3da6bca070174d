package study

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

const (
	mostGroups  = 10 // that are compared, since each two make a contrast
	mostNumbers = 5  // that are groups as they stand; more are put into bins
	bins        = 3
)

// groupsOf returns each user's group, which is empty for a user without a value. It is nil unless the label is
// one of users: all the honest takes of each user agree in it.
func groupsOf(set *score.Set, label string) []string {
	isAttack := make([]bool, len(set.Takes))
	for _, table := range set.Tables {
		for _, test := range table.Tests {
			for _, take := range test.Takes {
				isAttack[take] = test.Attack != ""
			}
		}
	}
	groups, seen := make([]string, len(set.Users)), make([]bool, len(set.Users))
	for i, take := range set.Takes {
		if isAttack[i] {
			continue
		}
		value := set.Label(&score.Test{Takes: []int{i}}, label)
		if seen[take.User] && value != groups[take.User] {
			return nil
		}
		groups[take.User], seen[take.User] = value, true
	}
	if strings.EqualFold(label, "user") || len(slice.Distinct(slice.Filter(groups, isGiven))) < 2 {
		return nil
	}
	return binned(groups)
}

func isGiven(group string) bool { return group != "" }

// binned replaces numbers by ranges that hold about as many users each. Other values stay.
func binned(values []string) []string {
	number := func(value string) (float64, bool) {
		x, err := strconv.ParseFloat(value, 64)
		return x, err == nil && !math.IsNaN(x)
	}
	var sorted []float64
	for _, value := range values {
		if x, ok := number(value); ok {
			sorted = append(sorted, x)
		}
	}
	if len(slice.Distinct(sorted)) <= mostNumbers {
		return values
	}
	slices.Sort(sorted)
	binOf := func(x float64) int {
		below, _ := slices.BinarySearch(sorted, x)
		return bins * below / len(sorted)
	}
	names := map[int]string{}
	for _, bin := range slice.GroupBy(sorted, binOf) {
		ends := slice.Map([]float64{bin[0], bin[len(bin)-1]}, func(x float64) string {
			return strconv.FormatFloat(x, 'f', -1, 64)
		})
		names[binOf(bin[0])] = strings.Join(slices.Compact(ends), " to ")
	}
	return slice.Map(values, func(value string) string {
		if x, ok := number(value); ok {
			return names[binOf(x)]
		}
		return value
	})
}

// byGroup measures each group's tests, and compares the groups. An attack belongs to the group of its target.
func (r *Result) byGroup(point int, label string, groups []string) Breakdown {
	set, whole := r.Points[point].Scores, r.Points[point].Analyse()
	errors := whole.ByGroup(groups)
	slices.SortFunc(errors, byName)
	own := func(group string) *metric.Analysis {
		return metric.AnalyseWhere(set, func(test *score.Test) bool { return groups[test.User] == group })
	}
	b := Breakdown{Subsets: r.subsets(point, label, errors, own)}
	if len(errors) > mostGroups {
		return b
	}
	add := func(of, less string, difference metric.Difference, ok bool) {
		if ok {
			b.Contrasts = append(b.Contrasts, Contrast{point, of, less, difference})
		}
	}
	same := func(user, model int) bool { return isGiven(groups[user]) && groups[user] == groups[model] }
	other := func(user, model int) bool {
		return isGiven(groups[user]) && isGiven(groups[model]) && groups[user] != groups[model]
	}
	analyses := slice.Map(errors, func(e metric.Errors) *metric.Analysis { return own(e.Name) })
	for i := range b.Subsets {
		group := &b.Subsets[i]
		far := func(pairs metric.Pairs) metric.Estimate {
			return whole.FARAmong(func(user, model int) bool {
				return groups[model] == group.Name && pairs(user, model)
			})
		}
		group.Users = len(slice.Filter(groups, func(name string) bool { return name == group.Name }))
		group.Within, group.Across = far(same), far(other)
		for j, earlier := range b.Subsets[:i] {
			for _, name := range []string{metric.Accuracy, metric.EER} {
				difference, ok := analyses[i].Less(analyses[j], name)
				add(group.Name, earlier.Name, difference, ok && isGiven(earlier.Name))
			}
		}
	}
	difference, ok := whole.FARLess(same, other)
	add("impostors of the same group", "other impostors", difference, ok)
	return b
}
