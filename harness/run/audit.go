package run

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"earmark/harness/internal/parallel"
	"earmark/harness/internal/system"
	"earmark/harness/score"
)

// auditTests is how many of a pruned output's tests are also scored exactly: a twentieth,
// or fewer where that would cost more than the search saves.
func (o *output) auditTests() int {
	const frameBudget = 150_000 // frames times models
	affordable := frameBudget / max(o.tests.frames*float64(len(o.job.fold.Enrolments)), 1)
	return min(max(min(int(affordable), len(o.trials)/20), 5), len(o.trials))
}

// audit counts how often the pruned search names the exact winner.
func (o *output) audit(ctx context.Context, r *system.Recogniser) error {
	var checked, agreed atomic.Int64
	n, models := o.auditTests(), len(r.Models)
	err := parallel.For(ctx, n, func(i int) error {
		t := (2*i + 1) * len(o.trials) / (2 * n)
		if test := o.trials[t]; test.Claims == score.Everyone && !o.tests.failed[test.Takes[0]] {
			exact := r.Score(o.tests.features[test.Takes[0]], func(int) bool { return true })
			if checked.Add(1); exact[winner(o.scores[t*models:(t+1)*models])] == slices.Max(exact) {
				agreed.Add(1)
			}
		}
		return nil
	})
	o.checked, o.agreed = int(checked.Load()), int(agreed.Load())
	return err
}

func winner(row []float64) int {
	best := 0
	for i, value := range row {
		if value > row[best] || math.IsNaN(row[best]) {
			best = i
		}
	}
	return best
}
