package protocol

import (
	"fmt"

	"earmark/harness/internal/base/slice"
	"earmark/harness/score"
	"earmark/harness/setting"
)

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
