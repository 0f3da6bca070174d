package protocol

import (
	"fmt"
	"slices"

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
	for _, sessions := range f.series(r) {
		for _, tests := range sessions {
			for attempts := range slices.Chunk(tests[:len(tests)-len(tests)%f.Attempts], f.Attempts) {
				test := attempts[0]
				test.Takes = slice.Map(attempts, func(t score.Test) int { return t.Takes[0] })
				pooled = append(pooled, test)
			}
		}
	}
	f.Tests, f.Attempts = pooled, 1
	return f
}

// series groups the tests by their maker, target and kind, and then by session.
func (f Fold) series(r *Roster) [][][]score.Test {
	type kind struct {
		user, target int
		attack       string
		claims       score.Claims
	}
	kindOf := func(t score.Test) kind { return kind{r.UserOf[t.Takes[0]], t.User, t.Attack, t.Claims} }
	return slice.Map(slice.GroupBy(f.Tests, kindOf), func(tests []score.Test) [][]score.Test {
		return slice.GroupBy(tests, func(t score.Test) string { return r.Takes[t.Takes[0]].Session })
	})
}

// CheckAttempts refuses to leave a user without a test of a kind that they have takes of.
func (f Fold) CheckAttempts(r *Roster) error {
	if f.Attempts <= 1 {
		return nil
	}
	for _, sessions := range f.series(r) {
		most := slices.Max(slice.Map(sessions, func(tests []score.Test) int { return len(tests) }))
		if most < f.Attempts {
			test := sessions[0][0]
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
