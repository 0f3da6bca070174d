package pipeline

import (
	"math"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/score"
)

// Cuts is how a model that was enrolled on cuts answers for a whole recording: by the mean of its cuts' scores.
// The model's own thresholds are then those for whole recordings like the held-out ones.
type Cuts struct {
	Settings     source.Cutting `stored:"settings"`
	WithoutMarks source.Cutting `stored:"without_marks"` // for a recording that has no label file
	Usual        int            `stored:"usual"`         // the median number of cuts in a held-out recording

	// These hold the FAR for a single cut.
	ClaimThreshold    float64 `stored:"claim_threshold"`
	IdentifyThreshold float64 `stored:"identify_threshold"`
}

// threshold is that for the mean of some cuts. A mean of fewer than usual scatters more, with the
// root of their number, so the threshold rises in the same way to that for a single cut.
func (c *Cuts) threshold(whole float64, claimed bool, cuts int) float64 {
	single := c.IdentifyThreshold
	if claimed {
		single = c.ClaimThreshold
	}
	if cuts >= c.Usual || single <= whole {
		return whole
	}
	scatter := func(n int) float64 { return 1 / math.Sqrt(float64(n)) }
	return whole + (single-whole)*(scatter(cuts)-scatter(c.Usual))/(1-scatter(c.Usual))
}

// PoolRecordings makes one test of all that come from one recording. It also returns their median size.
func PoolRecordings(cuts *score.Set) (pooled *score.Set, usual int) {
	type origin struct {
		recording, attack string
		user              int
		claims            score.Claims
	}
	originOf := func(test score.Test) origin {
		return origin{cuts.Takes[test.Takes[0]].Labels[source.RecordingLabel], test.Attack, test.User, test.Claims}
	}
	pooled = new(*cuts)
	pooled.Tables = nil
	var sizes []int
	for _, table := range cuts.Tables {
		var tests []score.Test
		for _, group := range slice.GroupBy(table.Tests, originOf) {
			whole := group[0]
			whole.Takes = slice.Map(group, func(cut score.Test) int { return cut.Takes[0] })
			tests, sizes = append(tests, whole), append(sizes, len(group))
		}
		pooled.Tables = append(pooled.Tables, Pool(table, tests))
	}
	slices.Sort(sizes)
	return pooled, sizes[len(sizes)/2]
}

// cut returns the presentations that a recording gives: itself, unless the model was enrolled on cuts.
func (m *Model) cut(whole Presentation) ([]Presentation, error) {
	if m.Cuts == nil {
		return []Presentation{whole}, nil
	}
	takes, err := m.Cuts.Settings.Alone(*whole[0].Take, m.Cuts.WithoutMarks)
	cuts := make([]Presentation, len(takes))
	for i := range takes {
		cuts[i] = Presentation{{Kind: whole[0].Kind, Take: &takes[i]}}
	}
	return cuts, err
}

// failureOf says why a recording with these failed cuts has no answer, if it has none. A sound that
// is mostly unlike the users' is refused, or a long one would get in by a few lucky cuts.
func failureOf(failures []feature.Failure, scored int) feature.Failure {
	unlike := slice.Filter(failures, func(f feature.Failure) bool { return f == quality.UnlikeUsers })
	switch {
	case len(unlike) > scored:
		return quality.UnlikeUsers
	case scored == 0:
		return failures[0]
	}
	return ""
}
