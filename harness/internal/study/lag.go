package study

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Lag is how many sessions after the last of its training sessions a test was made.
const Lag = "lag"

// isLag gives way to the data's own label of that name.
func isLag(label string, further []string) bool {
	return strings.EqualFold(label, Lag) && !slices.Contains(further, label) && !slices.Contains(further, Lag)
}

// byLag measures the tests that came after their training.
func (r *Result) byLag(point int) Breakdown {
	r.Points[point].kept = nil
	set, trained := withLags(r.Points[point].Scores)
	errors := slice.Filter(metric.Analyse(set).ByLabel(Lag), func(e metric.Errors) bool { return lagOf(e.Name) > 0 })
	slices.SortFunc(errors, byName)
	b := Breakdown{IsLag: true}
	b.Subsets = r.subsets(point, Lag, errors, func(lag string) *metric.Analysis { return atLag(set, lag) })
	var occasions []metric.Occasion
	for _, last := range slices.Sorted(maps.Keys(trained)) {
		folds := *set
		folds.Tables = trained[last]
		for _, e := range errors[:min(len(errors), mostEstimated)] {
			occasions = append(occasions,
				metric.Occasion{Analysis: atLag(&folds, e.Name), Trained: last, Tested: last + lagOf(e.Name)})
		}
	}
	for _, name := range []string{metric.EER, metric.Accuracy} {
		if trend, ok := metric.Trend(occasions, name); ok {
			b.Contrasts = []Contrast{{Point: point, Difference: trend}}
			break
		}
	}
	return b
}

// lagOf is 0 for a test whose takes have several.
func lagOf(text string) int {
	lag, _ := strconv.Atoi(text)
	return lag
}

// atLag also keeps the impostors that protocol.impostors took from sessions that are not tested.
func atLag(set *score.Set, lag string) *metric.Analysis {
	hasStrangers := len(set.Tables[0].LeftOut) > 0
	return metric.AnalyseWhere(set, func(test *score.Test) bool {
		return set.Label(test, Lag) == lag || test.Claims == score.Others && !hasStrangers
	})
}

// withLags labels the takes with their lag. Since that depends on the fold, it has a copy of the takes for each
// session with which training ends. It also returns the tables by the number of that session.
func withLags(set *score.Set) (lagged *score.Set, trained map[int][]score.Table) {
	sessions := slice.Distinct(slice.Map(set.Takes, func(take score.Take) string { return take.Session }))
	slices.SortFunc(sessions, wording.NaturalOrder)
	lagged, trained = &score.Set{Users: set.Users, WinnerOnly: set.WinnerOnly}, map[int][]score.Table{}
	firstTake := map[int]int{}
	for _, table := range set.Tables {
		last := 0
		for i, session := range sessions {
			if strings.Contains("+"+table.Split+"+", "+"+session+"+") {
				last = i
			}
		}
		if trained[last] == nil {
			firstTake[last] = len(lagged.Takes)
			labels := map[string]map[string]string{}
			for i, session := range sessions {
				labels[session] = map[string]string{Lag: strconv.Itoa(i - last)}
			}
			for _, take := range set.Takes {
				lagged.Takes = append(lagged.Takes, score.Take{User: take.User, Labels: labels[take.Session]})
			}
		}
		table.Tests = slice.Map(table.Tests, func(test score.Test) score.Test {
			test.Takes = slice.Map(test.Takes, func(take int) int { return firstTake[last] + take })
			return test
		})
		lagged.Tables, trained[last] = append(lagged.Tables, table), append(trained[last], table)
	}
	return lagged, trained
}
