package protocol

import (
	"fmt"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Fold says who is enrolled with which takes, and what is tested against them. Users
// and takes are indices into a [Roster]. With LeftOut it stands for one fold for each of
// those users, which share their models: see [score.Table].
type Fold struct {
	Name       string // such as "train 1+2, group 3"
	SplitName  string // the same without the group
	Split      string // the training sessions, such as "1+2", or the number of a repeat
	Draw       int    // of train_takes and users, from 1; 0 where neither is drawn
	Group      int
	Enrolments []Enrolment
	Tests      []score.Test // of one take each, until they are pooled
	Attempts   int          // how many takes a pooled test has
	LeftOut    []int
	Background []Member
	Absent     []int // users who have no training take or no genuine test
}

// Enrolment is the takes that one user's model is trained on.
type Enrolment struct {
	User  int
	Takes []int
}

// Member is one user's takes, by the part that a split gives them. Each list ascends.
type Member struct {
	User        int
	All         []int // of a background user, those that may be learnt from
	Train, Test []int
	Impostor    []int // the takes that are tried against other users
}

// genuine returns the takes that are tried against the member's own model.
func (m Member) genuine() []int {
	if len(m.Train) == 0 {
		return nil
	}
	return m.Test
}

// tested returns the takes that are tried against any model.
func (m Member) tested() []int {
	takes := slices.Concat(m.genuine(), m.Impostor)
	slices.Sort(takes)
	return slices.Compact(takes)
}

// NewFold enrols the members and tests them against each other.
func NewFold(members, background []Member) Fold {
	testedOf := slice.Map(members, Member.tested)
	tests := 0
	for _, tested := range testedOf {
		tests += len(tested)
	}
	fold := Fold{Background: background, Tests: make([]score.Test, 0, tests)}
	for n, m := range members {
		genuine, tested := m.genuine(), testedOf[n]
		if len(m.Train) > 0 {
			fold.Enrolments = append(fold.Enrolments, Enrolment{m.User, m.Train})
		}
		if len(genuine) == 0 {
			fold.Absent = append(fold.Absent, m.User)
		}
		for i, take := range tested {
			_, own := slices.BinarySearch(genuine, take)
			_, other := slices.BinarySearch(m.Impostor, take)
			test := score.Test{Takes: tested[i : i+1 : i+1], User: m.User}
			switch {
			case own && other:
				test.Claims = score.Everyone
			case own:
				test.Claims = score.Own
			default:
				test.Claims = score.Others
			}
			fold.Tests = append(fold.Tests, test)
		}
	}
	return fold
}

// HasGenuine reports whether any honest test meets its own user's model.
func (f Fold) HasGenuine() bool {
	return slices.ContainsFunc(f.Tests, func(t score.Test) bool { return t.Kind(t.User) == score.Genuine })
}

// Apart spells out the leave-one-user-out folds, for systems that cannot share models between them.
func (f Fold) Apart() []Fold {
	if len(f.LeftOut) == 0 {
		return []Fold{f}
	}
	folds := make([]Fold, len(f.LeftOut))
	for i, stranger := range f.LeftOut {
		fold := f
		fold.LeftOut = []int{stranger}
		fold.Enrolments = slice.Filter(f.Enrolments, func(e Enrolment) bool { return e.User != stranger })
		fold.Tests = nil
		for _, test := range f.Tests {
			switch {
			case test.User == stranger && test.Attack == "":
				fold.Tests = append(fold.Tests, score.Test{Takes: test.Takes, User: stranger, Claims: score.Others})
			case test.User != stranger && test.Claims != score.Others:
				fold.Tests = append(fold.Tests, test)
			}
		}
		fold.Tests = slices.Clone(fold.Tests) // without the spare room
		folds[i] = fold
	}
	return folds
}

// Closed returns the fold with nobody left out, and only the tests that meet every model.
func (f Fold) Closed() Fold {
	f.LeftOut = nil
	f.Tests = slice.Filter(f.Tests, func(t score.Test) bool { return t.Claims == score.Everyone })
	return f
}

// Untested returns the enrolments less the takes that are also tried as impostors,
// which leaves what the enrolled users' models may learn from together.
func (f Fold) Untested() []Enrolment {
	tested := map[int]bool{}
	for _, test := range f.Tests {
		for _, take := range test.Takes {
			tested[take] = true
		}
	}
	return slice.Map(f.Enrolments, func(e Enrolment) Enrolment {
		return Enrolment{e.User, slice.Filter(e.Takes, func(take int) bool { return !tested[take] })}
	})
}

// Inner returns folds that give held-out scores without touching any of this fold's
// tests: each half of the background with the other half as its own background or,
// where that leaves under two users in a half, a part of the training takes against the rest.
// Without a background, leave-one-user-out folds have to be [Fold.Apart] first.
func (f Fold) Inner(r *Roster) []Fold {
	// Where users are left out, every training take is some fold's test, so even a small background has to serve.
	if len(f.Background) >= 4 || len(f.Background) > 0 && len(f.LeftOut) > 0 {
		var halves [2][]Member
		for i, m := range f.Background {
			halves[i%2] = append(halves[i%2], m)
		}
		return []Fold{NewFold(halves[0], halves[1]), NewFold(halves[1], halves[0])}
	}
	var members []Member
	for _, e := range f.Untested() {
		members = append(members, r.HoldOut(e.User, e.Takes))
	}
	return []Fold{NewFold(members, f.Background)}
}

// Pooled returns the fold with every [Fold.Attempts] consecutive tests of one kind,
// from one user in one session, joined into one.
func (f Fold) Pooled(r *Roster) Fold {
	if f.Attempts <= 1 {
		return f
	}
	var pooled []score.Test
	for _, series := range f.series(r) {
		for _, tests := range r.bySession(series) {
			for ; len(tests) >= f.Attempts; tests = tests[f.Attempts:] {
				test := tests[0]
				test.Takes = slice.Map(tests[:f.Attempts], func(t score.Test) int { return t.Takes[0] })
				pooled = append(pooled, test)
			}
		}
	}
	f.Tests, f.Attempts = pooled, 1
	return f
}

// series groups the tests by their maker, target and kind.
func (f Fold) series(r *Roster) [][]score.Test {
	type kind struct {
		user, target int
		attack       string
		claims       score.Claims
	}
	return slice.GroupBy(f.Tests, func(t score.Test) kind {
		return kind{r.UserOf[t.Takes[0]], t.User, t.Attack, t.Claims}
	})
}

func (r *Roster) bySession(tests []score.Test) [][]score.Test {
	return slice.GroupBy(tests, func(t score.Test) string { return r.Takes[t.Takes[0]].Session })
}

// CheckAttempts refuses to leave a user without a test of a kind that they have takes of.
func (f Fold) CheckAttempts(r *Roster) error {
	if f.Attempts <= 1 {
		return nil
	}
	for _, series := range f.series(r) {
		most := 0
		for _, tests := range r.bySession(series) {
			most = max(most, len(tests))
		}
		if most < f.Attempts {
			test := series[0]
			first, what := r.Takes[test.Takes[0]], "tests"
			if test.Attack != "" {
				what = fmt.Sprintf("%s attacks on %s", test.Attack, r.Users[test.User])
			}
			return setting.Errorf("attempts", "in the fold %q, %s has at most %d %s in one session, such as %s; "+
				"ask for no more than that", f.Name, first.User, most, what, first.Place())
		}
	}
	return nil
}
