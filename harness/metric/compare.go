package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earmark/harness/score"
)

// Compare returns a system's metric less a baseline's. Users of the same name are taken
// to be the same person, and are deleted from both sets together. An operating point
// that either does not reach gives NaN throughout.
func Compare(system, baseline *score.Set, name string, options Options) (Difference, error) {
	f, g := Analyse(system).measure(name, options), Analyse(baseline).measure(name, options)
	if f == nil || g == nil {
		return Difference{}, fmt.Errorf("cannot compare by %s: the trials of the system and of its baseline must both give it", name)
	}
	if len(system.Users) == 0 || len(baseline.Users) == 0 {
		return Difference{}, fmt.Errorf("cannot compare by %s: the scores name no users to pair", name)
	}
	value, trials, users := f.value-g.value, min(f.trials, g.trials), min(f.users, g.users)
	if math.IsNaN(value) {
		return Difference{notReached(trials).estimate(name), math.NaN()}, nil
	}
	// Users who all differ alike, or not at all, do not make the difference certain.
	doubt := max(f.unseen, g.unseen) / 3
	standardError := math.Sqrt(jackknife(pair(system.Users, f.changes, baseline.Users, g.changes), users) + doubt*doubt)
	margin := student(users).Quantile(1-tail) * standardError
	return Difference{
		Estimate{name, value, max(value-margin, min(value, -1)), min(value+margin, max(value, 1)), trials, cmp.Or(f.note, g.note)},
		2 * student(users).Survival(math.Abs(value)/standardError),
	}, nil
}

// pair subtracts the baseline's changes from the system's, user by user.
func pair(users []string, changes []float64, baselineUsers []string, baselineChanges []float64) []float64 {
	place := make(map[string]int, len(users))
	for i, user := range users {
		place[user] = i
	}
	paired := slices.Clone(changes)
	for j, user := range baselineUsers {
		if i, ok := place[user]; ok {
			paired[i] -= baselineChanges[j]
		} else {
			paired = append(paired, -baselineChanges[j])
		}
	}
	return paired
}

// Holm corrects p-values for their number, keeping their order. NaN stays NaN and does not count.
func Holm(p []float64) []float64 {
	var order []int
	for i := range p {
		if !math.IsNaN(p[i]) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	corrected, floor := slices.Clone(p), 0.0
	for rank, i := range order {
		floor = max(floor, min(float64(len(order)-rank)*p[i], 1))
		corrected[i] = floor
	}
	return corrected
}
