// Package confound finds what tells a dataset's users apart besides their own sound: the recorder, the coding, the
// level or the duration. A system can score well by learning these. Both inspect and a run report them.
//
// [Find] looks at the recordings. A control is a system that knows nothing but such a trait: where it does
// well, the room or the equipment may be what is recognised.
package confound

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/validity/quality"
)

// Find returns a warning for each such trait.
func Find(takes []quality.Take) (warnings []string) {
	takes = quality.Heard(takes)
	users := slice.GroupBy(takes, func(t quality.Take) string { return t.User })
	recorder := func(name string, of func(quality.Take) string) bool {
		example := usersWhoDiffer(users, of)
		if example != "" {
			warnings = append(warnings, fmt.Sprintf(
				"the %s alone would tell users apart (%s), so a system may learn the recorder, not the user",
				name, example))
		}
		return example != ""
	}
	recorder("rate", func(t quality.Take) string { return strconv.Itoa(t.Recorded.Rate) + " Hz" })
	recorder("number of channels", func(t quality.Take) string { return strconv.Itoa(t.Recorded.Channels) })
	if !recorder("lossy coding", func(t quality.Take) string { return cmp.Or(t.Recorded.LossyCodec, "none") }) {
		recorder("format", func(t quality.Take) string { return t.Recorded.Format })
	}
	for _, label := range []string{"microphone", "output", "volume"} { // which earmark record notes
		recorder(label, func(t quality.Take) string { return cmp.Or(t.Labels[label], "unknown") })
	}
	// A trait that hardly varies tells nobody apart, however exactly it goes with the user.
	measure := func(name string, leastDeviation float64, of func(quality.Take) float64) {
		share := explainedByUser(independentValues(users, of))
		if share >= 0.5 && stat.StdDev(slice.Map(takes, of), nil) >= leastDeviation {
			warnings = append(warnings, fmt.Sprintf(
				"the %s alone would tell users apart: %.0f %% of its variance lies between users", name, 100*share))
		}
	}
	measure("duration", 0.005, func(t quality.Take) float64 { return float64(cmp.Or(t.Kept, t.Seconds)) })
	measure("sound level", 0.5, func(t quality.Take) float64 { return float64(t.Level) })
	return append(warnings, quality.Unusual(takes)...)
}

// independentValues returns each user's values of a trait. The takes of a session vary together,
// so where every user has several sessions, their means stand for them.
func independentValues(users [][]quality.Take, of func(quality.Take) float64) [][]float64 {
	sessions := slice.Map(users, func(own []quality.Take) [][]quality.Take {
		return slice.GroupBy(own, func(t quality.Take) string { return t.Session })
	})
	if slices.ContainsFunc(sessions, func(own [][]quality.Take) bool { return len(own) < 2 }) {
		return slice.Map(users, func(own []quality.Take) []float64 { return slice.Map(own, of) })
	}
	mean := func(takes []quality.Take) float64 { return stat.Mean(slice.Map(takes, of), nil) }
	return slice.Map(sessions, func(own [][]quality.Take) []float64 { return slice.Map(own, mean) })
}

// usersWhoDiffer names two users who each keep to another value of a trait, if there are such.
func usersWhoDiffer(users [][]quality.Take, of func(quality.Take) string) string {
	var firstUser, firstValue string
	for _, own := range users {
		alike := slice.GroupBy(own, of)
		most := slices.MaxFunc(alike, func(a, b []quality.Take) int { return len(a) - len(b) })
		switch value := of(most[0]); {
		case 4*len(most) < 3*len(own):
		case firstUser == "":
			firstUser, firstValue = own[0].User, value
		case value != firstValue:
			return fmt.Sprintf("%s: %s; %s: %s", firstUser, firstValue, own[0].User, value)
		}
	}
	return ""
}

// explainedByUser is the share of variance that lies between the groups, by one-way analysis
// of variance and corrected for their number. It is 0 where chance could have given as much.
func explainedByUser(groups [][]float64) float64 {
	all := slices.Concat(groups...)
	between, within := float64(len(groups)-1), float64(len(all)-len(groups))
	if between < 1 || within < 1 || slices.Min(all) == slices.Max(all) {
		return 0
	}
	variance, residual := stat.Variance(all, nil), 0.0
	for _, values := range groups {
		residual += stat.PopVariance(values, nil) * float64(len(values))
	}
	f := (variance*(between+within) - residual) / between / (residual / within)
	if !math.IsInf(f, 1) && (!(f > 1) || distuv.F{D1: between, D2: within}.Survival(f) > 0.001) {
		return 0
	}
	return 1 - residual/within/variance
}
