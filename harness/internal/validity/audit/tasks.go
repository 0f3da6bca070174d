package audit

import (
	"fmt"
	"maps"
	"math"

	"earmark/harness/metric"
	"earmark/harness/score"
)

// CheckEnrolled refuses to compare a metric of identification between results that enrol different numbers of users.
func CheckEnrolled(name string, system, baseline metric.Summary) error {
	const slack = 0.01 // the numbers are means over the tests, and groups of users may differ by one
	a, b := system.Enrolled, baseline.Enrolled
	if a == 0 || b == 0 || system.IsOneToOne(name) && baseline.IsOneToOne(name) || math.Abs(a-b) <= slack*min(a, b) {
		return nil
	}
	return fmt.Errorf("%s depends on the number of users enrolled, which is %.4g here and %.4g in the baseline",
		name, a, b)
}

// SameTests reports whether two sets of scores tested the same takes of the same users.
func SameTests(system, baseline *score.Set) bool { return maps.Equal(tested(system), tested(baseline)) }

// tested knows a take by its labels, since two runs may read it from different files.
func tested(set *score.Set) map[[3]string]bool {
	isTested := make([]bool, len(set.Takes))
	for _, table := range set.Tables {
		for _, test := range table.Tests {
			for _, take := range test.Takes {
				isTested[take] = isTested[take] || test.Kind(test.User) == score.Genuine
			}
		}
	}
	takes := map[[3]string]bool{}
	for i, take := range set.Takes {
		if isTested[i] {
			takes[[3]string{set.Users[take.User], take.Session, take.Take}] = true
		}
	}
	return takes
}
