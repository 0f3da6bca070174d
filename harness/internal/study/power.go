package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
)

// WantedChance is the power that a study is planned for.
const WantedChance = 0.8

// Power is what a pilot predicts of larger studies.
type Power struct {
	Point   int // whose interval is predicted
	Studies []Size

	Width    float64 // that is wanted, or 0
	ForWidth metric.Range

	Differences []Prospect // one for each comparison
	NoWorse     []Prospect // the same, if there is a margin
}

// Size is what to expect of the headline metric in a study of so many users.
type Size struct {
	Users int
	Value float64
	Width metric.Range
}

// Prospect is the chance of one finding in each study. Chances is nil where the pilot has too few errors to tell.
type Prospect struct {
	Comparison
	Chances []metric.Range
	Needed  metric.Range // users, for [WantedChance]
}

// Power treats the run as a pilot of studies with those numbers of users. The width is predicted for the point that
// the report shows in detail or, if that has too few errors, for the best that has enough.
func (r *Result) Power(ctx context.Context, users []int, width float64) (*Power, error) {
	pilotOf := func(point int, name string) *metric.Pilot {
		return metric.NewPilot(r.Points[point].Scores, name, r.Options)
	}
	p := &Power{Point: r.Detail(""), Width: width}
	pilot := pilotOf(p.Point, r.Metric)
	if refusal := pilot.Check(); refusal != nil {
		ranked := r.Ranked()
		i := slices.IndexFunc(ranked, func(point int) bool { return pilotOf(point, r.Metric).Check() == nil })
		if i < 0 {
			return nil, fmt.Errorf("nothing can be predicted from this pilot: %w", refusal)
		}
		r.Warnings = append(r.Warnings,
			fmt.Sprintf("no width is predicted for %s: %v", Label(r.Keys, r.Points[p.Point].Values), refusal))
		p.Point, pilot = ranked[i], pilotOf(ranked[i], r.Metric)
	}
	p.Studies = slice.Map(users, func(n int) Size { return Size{n, pilot.ValueAt(n), pilot.Width(n)} })
	if width > 0 {
		p.ForWidth = metric.UsersFor(pilot.Width, func(predicted float64) bool { return predicted <= width })
	}

	p.Differences = slice.Map(r.Comparisons, func(c Comparison) Prospect { return Prospect{Comparison: c} })
	if r.Margin > 0 {
		p.NoWorse = slices.Clone(p.Differences)
	}
	return p, parallel.For(ctx, len(r.Comparisons), func(i int) error {
		c := r.Comparisons[i]
		contrast, ok := pilotOf(c.Point, c.Name).Against(pilotOf(c.Baseline, c.Name))
		if !ok {
			return nil
		}
		level := r.holmLevel(c)
		p.Differences[i].predict(users, func(users int) metric.Range { return contrast.Finds(users, level) })
		if r.Margin > 0 {
			p.NoWorse[i].predict(users, func(users int) metric.Range { return contrast.NoWorse(users, r.Margin) })
		}
		return nil
	})
}

func (p *Prospect) predict(users []int, chance func(users int) metric.Range) {
	p.Chances = slice.Map(users, chance)
	p.Needed = metric.UsersFor(chance, func(predicted float64) bool { return predicted >= WantedChance })
}

// holmLevel is the level at which Holm's method tests a comparison, if all keep the order that they have here.
func (r *Result) holmLevel(c Comparison) float64 {
	clarity := func(c Comparison) float64 { return math.Abs(c.Value) / (c.High - c.Low) }
	noClearer := slice.Filter(r.Comparisons, func(other Comparison) bool { return clarity(other) <= clarity(c) })
	return significance / float64(len(noClearer))
}
