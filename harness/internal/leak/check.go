package leak

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/protocol"
	"earmark/harness/score"
)

// Check returns an error that names both takes of each leak in the folds.
func Check(r *protocol.Roster, twins []Twins, folds []protocol.Fold) error {
	const mostListed = 10
	if len(twins) == 0 {
		return nil
	}
	var leaks []string
	reported := map[[2]int]bool{}
	for _, fold := range folds {
		roles := rolesIn(fold)
		for _, group := range twins {
			test, source, role := roles.leak(r, group.Takes)
			pair := [2]int{min(test, source), max(test, source)}
			if role == "" || reported[pair] {
				continue
			}
			reported[pair] = true
			how := "overlaps"
			if group.Whole {
				how = "has the same samples as"
			}
			leaks = append(leaks, fmt.Sprintf("  the test %s %s %s, %s in the fold %q",
				r.Takes[test].Place(), how, r.Takes[source].Place(), role, fold.Name))
		}
	}
	if len(leaks) == 0 {
		return nil
	}
	if len(leaks) > mostListed {
		leaks = append(leaks[:mostListed], fmt.Sprintf("  and %d more", len(leaks)-mostListed))
	}
	const remedy = "remove one take of each pair, or list it under dataset.exclude"
	return fmt.Errorf("a leak would flatter the results:\n%s\n%s", strings.Join(leaks, "\n"), remedy)
}

type roles struct {
	tests                map[int]score.Test
	training, background map[int]bool
}

func rolesIn(fold protocol.Fold) roles {
	in := roles{map[int]score.Test{}, map[int]bool{}, map[int]bool{}}
	for _, test := range fold.Tests {
		in.tests[test.Takes[0]] = test
	}
	for _, enrolment := range fold.Enrolments {
		for _, take := range enrolment.Takes {
			in.training[take] = true
		}
	}
	for _, member := range fold.Background {
		for _, take := range member.All {
			in.background[take] = true
		}
	}
	return in
}

// leak looks among the twins for a test, and for a take that trains what that test is scored against.
// The role is empty if there is no such pair.
func (in roles) leak(r *protocol.Roster, twins []int) (test, source int, role string) {
	sources := slices.DeleteFunc(slices.Clone(twins), func(take int) bool {
		return !in.training[take] && !in.background[take]
	})
	for _, test := range twins {
		against, tested := in.tests[test]
		for i := 0; tested && i < len(sources); i++ {
			switch source := sources[i]; {
			case in.background[source]:
				return test, source, "a background take"
			case against.Meets(r.UserOf[source]):
				return test, source, "a training take"
			}
		}
	}
	return 0, 0, ""
}
