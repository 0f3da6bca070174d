package study

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/metric"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Subset describes some of a point's tests: those of one fold, or those with one value of a label.
type Subset struct {
	Point         int
	Label         string         // empty for a fold
	metric.Errors                // at the threshold of the whole point's EER; a fold has only the Name
	Summary       metric.Summary // of these tests alone, as far as they give the metrics

	Users          int             // this and the FARs are only those of a group of users
	Within, Across metric.Estimate // the FAR of its users' models, with impostors of the group and of the others
}

// mostEstimated bounds the work: each value's estimates take a pass through all the tests.
const mostEstimated = 100

// Contrast is a difference between two groups of users, or the trend with the lag. P is corrected for
// the number of contrasts that the label has.
type Contrast struct {
	Point    int
	Of, Less string
	metric.Difference
}

// Breakdown holds what metrics.by asks of one label, point by point.
type Breakdown struct {
	Label     string
	IsLag     bool
	Subsets   []Subset
	Contrasts []Contrast
}

// Breakdowns returns one for each label of metrics.by.
func (r *Result) Breakdowns(ctx context.Context) (all []Breakdown, err error) {
	for _, label := range slice.Distinct(r.Options.By) {
		parts := make([]Breakdown, len(r.Points))
		err := parallel.For(ctx, len(r.Points), func(p int) error {
			parts[p] = r.breakdown(p, label)
			return nil
		})
		if err != nil {
			return nil, err
		}
		b := Breakdown{Label: label, IsLag: parts[0].IsLag}
		for _, part := range parts {
			b.Subsets, b.Contrasts = append(b.Subsets, part.Subsets...), append(b.Contrasts, part.Contrasts...)
		}
		for i, p := range metric.Holm(slice.Map(b.Contrasts, func(c Contrast) float64 { return c.P })) {
			b.Contrasts[i].P = p
		}
		if b.IsLag && b.Subsets == nil {
			r.Warnings = append(r.Warnings, "metrics.by: no test comes after its training sessions, so there is no lag")
		}
		all = append(all, b)
	}
	return all, nil
}

func (r *Result) breakdown(point int, label string) Breakdown {
	set := r.Points[point].Scores
	if isLag(label, labelsOf(set)) {
		return r.byLag(point)
	}
	if groups := groupsOf(set, label); groups != nil {
		return r.byGroup(point, label, groups)
	}
	errors := r.Points[point].Analyse().ByLabel(label)
	r.Points[point].kept = nil
	return Breakdown{Subsets: r.subsets(point, label, errors, func(value string) *metric.Analysis {
		return metric.AnalyseWhere(set, func(test *score.Test) bool { return set.Label(test, label) == value })
	})}
}

// subsets adds, to the errors of each value, the estimates from its own tests.
func (r *Result) subsets(point int, label string, all []metric.Errors, own func(string) *metric.Analysis) []Subset {
	return slice.Map(all, func(errors metric.Errors) Subset {
		subset := Subset{Point: point, Label: label, Errors: errors}
		if len(all) <= mostEstimated {
			subset.Summary = r.measure(own(errors.Name), metric.Accuracy, metric.EER)
		}
		return subset
	})
}

func byName(a, b metric.Errors) int { return wording.NaturalOrder(a.Name, b.Name) }

// Folds measures each split of the takes at some points, over all groups of users. Where there is only one split,
// it measures each group. A point with only one fold has none.
func (r *Result) Folds(ctx context.Context, points []int, metrics []string) (all []Subset, err error) {
	for _, point := range points {
		set := r.Points[point].Scores
		foldOf := func(t score.Table) string { return t.SplitName }
		if len(slice.GroupBy(set.Tables, foldOf)) < 2 {
			foldOf = func(t score.Table) string { return t.Name }
		}
		tables := slice.GroupBy(set.Tables, foldOf)
		if len(tables) < 2 {
			continue
		}
		folds := make([]Subset, len(tables))
		// For the memory's sake, at most half of the folds are analysed beside the whole point.
		err := parallel.ForAtMost(ctx, len(tables)/2, len(tables), func(i int) error {
			fold := *set
			fold.Tables = tables[i]
			folds[i] = Subset{Point: point, Summary: r.measure(metric.Analyse(&fold), metrics...)}
			folds[i].Name = foldOf(tables[i][0])
			return nil
		})
		if err != nil {
			return nil, err
		}
		all = append(all, folds...)
	}
	return all, nil
}

// measure has those of the metrics that the trials allow.
func (r *Result) measure(analysis *metric.Analysis, metrics ...string) (summary metric.Summary) {
	for _, name := range metrics {
		if estimate, ok := analysis.Estimate(name, r.Options); ok {
			summary.Estimates = append(summary.Estimates, estimate)
		}
	}
	return summary
}

// Confusion says, for each of some users, what percentage of their tests each of those users won, and then what
// percentage nobody won. Of all who were involved in a test, it keeps those most often on either side of an error.
func Confusion(a *metric.Analysis, most int) (users []int, percent [][]float64, involved int) {
	counts, tests := a.Confusion(), a.IdentifiedTests()
	wins, errors := make([]float64, len(counts)), make([]float64, len(counts))
	for _, row := range counts {
		floats.Add(wins, row)
	}
	for user, row := range counts {
		if tests[user]+wins[user] > 0 {
			users, errors[user] = append(users, user), wins[user]+(tests[user]-2*row[user])
		}
	}
	slices.SortStableFunc(users, func(a, b int) int { return cmp.Compare(errors[b], errors[a]) })
	users, involved = users[:min(len(users), most)], len(users)
	slices.Sort(users)
	for _, user := range users {
		row := slice.Map(users, func(winner int) float64 { return 100 * counts[user][winner] / tests[user] })
		failed := math.Round(1e9*(tests[user]-floats.Sum(counts[user]))) / 1e9 // tied users share a test
		percent = append(percent, append(row, 100*failed/tests[user]))
	}
	return users, percent, involved
}

// CheckBy refuses a label of metrics.by that is neither user, session, take, a further label nor a lag that
// the protocol has.
func CheckBy(setup *experiment.Setup, further []string) error {
	known := slices.Concat(dataset.Identifying, further, []string{Lag})
	for _, label := range setup.Metrics.By {
		if !slices.Contains(known, label) && !slices.Contains(known, strings.ToLower(label)) {
			return setting.Errorf("by", "the takes have no label %q; %s", label, setting.Suggest(label, known))
		}
		if isLag(label, further) && !setup.Protocol.SplitsSessions() {
			return setting.Errorf("by", "lag needs a protocol that splits by session, such as session-split")
		}
	}
	return nil
}
