package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earmark/harness/score"
)

// Difference is one system's figure less a baseline's, paired by user.
type Difference struct {
	Estimate
	P     float64 // two-sided
	Worst float64 // from [Compare]: the most by which the system may be worse, to be held against a margin
}

// Compare returns a system's metric less a baseline's. Users of the same name are taken
// to be the same person, and are deleted from both sets together. An operating point
// that either does not reach gives NaN throughout.
func Compare(system, baseline *score.Set, name string, options Options) (Difference, error) {
	return Analyse(system).Compare(Analyse(baseline), name, options)
}

// Compare is the function [Compare] for sets that have been analysed, so that one baseline serves many.
func (a *Analysis) Compare(other *Analysis, name string, options Options) (Difference, error) {
	system, baseline := a.set, other.set
	f, g := a.measure(name, options), other.measure(name, options)
	if f == nil || g == nil {
		return Difference{}, fmt.Errorf(
			"cannot compare by %s: the trials of the system and of its baseline must both give it", name)
	}
	if f.note == Predicted {
		return Difference{}, fmt.Errorf("cannot compare by %s: it is a prediction", name)
	}
	if len(system.Users) == 0 || len(baseline.Users) == 0 {
		return Difference{}, fmt.Errorf("cannot compare by %s: the scores name no users to pair", name)
	}
	value, trials, users := f.value-g.value, min(f.trials, g.trials), min(f.users, g.users)
	if math.IsNaN(value) {
		return Difference{notReached(trials).estimate(name), math.NaN(), math.NaN()}, nil
	}
	paired := pairUp(system.Users, f, baseline.Users, g)
	standardError := paired.standardError()
	margin := student(users).Quantile(1-tail) * standardError
	estimate := Estimate{
		Name: name, Value: value, Trials: trials, Note: cmp.Or(f.note, g.note),
		Low: max(value-margin, min(value, -1)), High: min(value+margin, max(value, 1)),
	}
	p := 2 * student(users).Survival(math.Abs(value)/standardError)
	return Difference{estimate, p, paired.worst(lossOf(name, value))}, nil
}

// pairing says how a difference varies with the users.
type pairing struct {
	users                int
	variance, unseenUser float64
}

func pairUp(users []string, f *measurement, baselineUsers []string, g *measurement) pairing {
	n := min(f.users, g.users)
	return pairing{n, jackknife(subtractByUser(users, f, baselineUsers, g), n), max(f.unseenUser, g.unseenUser)}
}

func (p pairing) standardError() float64 {
	floor := p.unseenUser / 3 // a few users who all differ alike, or not at all, must not make the difference certain
	return math.Sqrt(p.variance + floor*floor)
}

// worst is the upper limit of a measured loss. A system is often worse for only a few users, whom a study can miss.
// So the limit lies beyond the interval, by more trials that go wrong and by two more users' share of the loss.
func (p pairing) worst(loss float64) float64 {
	unseen := 1.5*p.unseenUser + 2*max(loss, 0)/float64(p.users)
	return loss + student(p.users).Quantile(1-tail)*p.standardError() + unseen
}

// lossOf gives a difference the sign that makes worse positive.
func lossOf(name string, difference float64) float64 {
	if LargerIsBetter(name) {
		return -difference
	}
	return difference
}

// subtractByUser subtracts the baseline's deletions from the system's, user by user.
func subtractByUser(users []string, system *measurement, baselineUsers []string, baseline *measurement) []float64 {
	place := make(map[string]int, len(users))
	for i, user := range users {
		place[user] = i
	}
	paired := slices.Clone(system.deletions)
	for j, user := range baselineUsers {
		if i, ok := place[user]; ok {
			paired[i] -= baseline.deletions[j]
		} else {
			paired = append(paired, -baseline.deletions[j])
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
