package study

import (
	"context"
	"math"
	"reflect"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// addSelected adds the points of select: each group's scores under the values that did best on the other groups.
func addSelected(ctx context.Context, e *experiment.Experiment, run *Result) error {
	if len(e.Select) == 0 {
		return nil
	}
	for _, candidates := range run.differingOnlyIn(e, e.Select) {
		setup := &e.Points[candidates[0]].Setup
		chosen := make([]int, setup.Protocol.UserFolds)
		err := parallel.For(ctx, len(chosen), func(g int) error {
			losses := slice.Map(candidates, func(i int) float64 {
				value, _ := metric.Value(otherGroups(run.Points[i].Scores, g), run.Metric, setup.Metrics)
				return loss(run.Metric, value)
			})
			chosen[g] = candidates[slices.Index(losses, slices.Min(losses))]
			return nil
		})
		if err != nil {
			return err
		}
		for g, i := range chosen {
			run.Choices = append(run.Choices, Choice{Point: len(run.Points), Group: g, Chosen: i})
		}
		point := joinGroups(run.Points, chosen)
		point.Values = withSelected(e, candidates[0], e.Select)
		point.Summary = metric.Summarise(point.Scores, setup.Metrics)
		run.Points = append(run.Points, point)
	}
	return nil
}

func otherGroups(set *score.Set, group int) *score.Set {
	return set.Where(func(t *score.Table) bool { return t.Group != group })
}

// joinGroups joins each group's tables from the point that was chosen for it.
func joinGroups(points []Point, chosen []int) Point {
	first := points[chosen[0]]
	point := Point{
		Scores:  &score.Set{Users: first.Scores.Users, Takes: first.Scores.Takes},
		Control: first.Control, QuietControl: first.QuietControl,
	}
	mixed := slices.Min(chosen) != slices.Max(chosen)
	for g, i := range chosen {
		from := points[i].Scores
		var calibrate func(float64) float64
		if mixed && !from.WinnerOnly {
			calibrate = calibration(otherGroups(from, g))
		}
		for _, table := range from.Tables {
			if table.Group == g {
				if calibrate != nil {
					table.Scores = slice.Map(table.Scores, calibrate)
				}
				point.Scores.Tables = append(point.Scores.Tables, table)
			}
		}
		point.inherit(points[i])
	}
	return point
}

// inherit takes over the cautions of a point that gave it some scores, and keeps only the controls that they share.
func (p *Point) inherit(from Point) {
	p.Scores.WinnerOnly = p.Scores.WinnerOnly || from.Scores.WinnerOnly
	p.Simulated = p.Simulated || from.Simulated
	p.Findings = slice.Distinct(slices.Concat(p.Findings, from.Findings))
	p.Leaks = slice.Distinct(slices.Concat(p.Leaks, from.Leaks))
	if !reflect.DeepEqual(p.Control, from.Control) {
		p.Control = nil
	}
	if !reflect.DeepEqual(p.QuietControl, from.QuietControl) {
		p.QuietControl = nil
	}
}

// calibration maps scores like these to log-likelihood ratios, keeping their order, so that
// one threshold means the same for groups that were given different systems.
func calibration(set *score.Set) func(float64) float64 {
	cells := 0
	for _, table := range set.Tables {
		cells += len(table.Scores)
	}
	scores, genuine := make([]float64, 0, cells), make([]bool, 0, cells)
	for cell := range set.Cells() {
		if cell.Kind != score.Attack {
			scores, genuine = append(scores, cell.Score), append(genuine, cell.Kind == score.Genuine)
		}
	}
	line, err := pipeline.LearnFusion([][]float64{scores}, genuine)
	if err != nil || line.Weights[0] == 0 { // the other groups say nothing of the scale
		line = pipeline.Fusion{Weights: []float64{1}}
	}
	return func(raw float64) float64 { return line.Offset + math.Abs(line.Weights[0])*raw }
}
