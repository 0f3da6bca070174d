package svm

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

const (
	// tolerance is the violation at which training stops. It is LIBSVM's.
	tolerance = 1e-3
	// workingSetSize is the most weights that one round changes.
	workingSetSize = 1024
	// leastCurvature stands in for the 0 between two equal vectors.
	leastCurvature = 1e-7
)

// point is the state of one vector in training.
type point struct {
	weight, least, most float64
	residual            float64 // y less the machine's value without its bias: the negated gradient
}

func (p point) canRise() bool { return p.weight < p.most }
func (p point) canFall() bool { return p.weight > p.least }
func (p point) isFree() bool  { return p.canRise() && p.canFall() }

// extremes returns the highest residual whose weight can rise, and the lowest whose weight can
// fall. Moving weight from the latter to the former improves the machine while high > low.
// That difference is called the violation.
func extremes(points []point) (high, low float64) {
	high, low = math.Inf(-1), math.Inf(1)
	for _, p := range points {
		if p.canRise() && p.residual > high {
			high = p.residual
		}
		if p.canFall() && p.residual < low {
			low = p.residual
		}
	}
	return high, low
}

// solve works in rounds, as SVMlight does: it optimises the weights of a working set, whose
// kernel matrix is small, and then updates the residuals of all points.
func solve(ctx context.Context, all *gram, points []point) (Machine, error) {
	for range 1000 + len(points)/10 {
		high, low := extremes(points)
		if high-low < tolerance {
			return newMachine(points, high, low), nil
		}
		if err := ctx.Err(); err != nil {
			return Machine{}, err
		}
		set := workingSet(points)
		weights := optimise(points, set, all.among(set), max(tolerance/2, (high-low)/20))
		var changes []change
		for i, vector := range set {
			if weights[i] != points[vector].weight {
				changes = append(changes, change{vector, float32(weights[i] - points[vector].weight)})
				points[vector].weight = weights[i]
			}
		}
		if len(changes) == 0 {
			break
		}
		all.updateResiduals(points, changes)
	}
	return Machine{}, errors.New("training does not converge; lower c")
}

// workingSet returns the points whose weights most need to rise and to fall. It adds those between
// their bounds, as every other change moves their best weights too.
func workingSet(points []point) []int {
	const quarter = workingSetSize / 4
	set := slices.Concat(
		lowest(points, quarter, func(p point) (float64, bool) { return -p.residual, p.canRise() }),
		lowest(points, quarter, func(p point) (float64, bool) { return p.residual, p.canFall() }),
		lowest(points, 2*quarter, func(p point) (float64, bool) { return -math.Abs(p.weight), p.isFree() }))
	slices.Sort(set)
	return slices.Compact(set)
}

// lowest returns the indices of the n eligible points with the lowest keys. Of equal keys, it prefers the earlier.
func lowest(points []point, n int, keyOf func(point) (key float64, eligible bool)) []int {
	type ranked struct {
		index int
		key   float64
	}
	kept := make([]ranked, 0, n+1) // in rising order
	for i, p := range points {
		key, eligible := keyOf(p)
		if !eligible || len(kept) == n && key >= kept[n-1].key {
			continue
		}
		at := sort.Search(len(kept), func(j int) bool { return kept[j].key > key })
		kept = slices.Insert(kept, at, ranked{i, key})
		kept = kept[:min(len(kept), n)]
	}
	return slice.Map(kept, func(r ranked) int { return r.index })
}

// optimise returns weights for the working set whose violation is below the goal. It is sequential
// minimal optimisation, with the second-order choice of pairs of Fan, Chen and Lin (2005).
func optimise(points []point, set []int, computeRow func(row []float32, i int), goal float64) []float64 {
	n, stride := len(set), len(set)+kernel.Tile
	matrix, computed := memory.Borrow(n*stride), make([]bool, n)
	defer matrix.Return()
	row := func(i int) []float32 {
		values := matrix.Values[i*stride:][:stride]
		if !computed[i] {
			computeRow(values, i)
			computed[i] = true
		}
		return values[:n]
	}

	// A bar is -Inf where a weight cannot move that way, and else 0. Adding it takes the point out of
	// a search for the maximum, without a branch.
	weights := make([]float64, n)
	residuals, riseBars, fallBars := make([]float32, n), make([]float32, n), make([]float32, n)
	setWeight := func(i int, weight float64) {
		p := points[set[i]]
		p.weight = min(max(weight, p.least), p.most)
		weights[i], riseBars[i], fallBars[i] = p.weight, barUnless(p.canRise()), barUnless(p.canFall())
	}
	for i, vector := range set {
		setWeight(i, points[vector].weight)
		residuals[i] = float32(points[vector].residual)
	}

	gaps, curvatures, gains := make([]float32, n), make([]float32, n), make([]float32, n)
	for range 100 * n {
		// The highest residual rises. A gap is how far below it another lies whose weight can fall.
		f32.Add(gaps, residuals, riseBars)
		up := slices.Index(gaps, f32.Max(gaps))
		f32.Sub(gains, fallBars, residuals)
		f32.AddScalar(gaps, gains, gaps[up])
		if float64(f32.Max(gaps)) < goal {
			break
		}
		// The weight that falls is the one that gains most: gap² over the curvature 2 - 2K.
		f32.ReLUInPlace(gaps)
		f32.Affine(curvatures, row(up), -2, 2+2*leastCurvature)
		f32.Mul(gains, gaps, gaps)
		f32.Div(gains, gains, curvatures)
		down := slices.Index(gains, f32.Max(gains))

		room := min(points[set[up]].most-weights[up], weights[down]-points[set[down]].least)
		step := min(float64(gaps[down]/curvatures[down]), room)
		setWeight(up, weights[up]+step)
		setWeight(down, weights[down]-step)
		f32.AddScaled(residuals, float32(-step), row(up))
		f32.AddScaled(residuals, float32(step), row(down))
	}
	return weights
}

func barUnless(allowed bool) float32 {
	if allowed {
		return 0
	}
	return float32(math.Inf(-1))
}

// newMachine takes the bias from the points between their bounds, at which it equals the residual.
// Without any, every bias from high to low is as good.
func newMachine(points []point, high, low float64) Machine {
	var m Machine
	var sum, free float64
	for i, p := range points {
		if p.weight != 0 {
			m.Support, m.Weights = append(m.Support, int32(i)), append(m.Weights, float32(p.weight))
		}
		if p.isFree() {
			sum, free = sum+p.residual, free+1
		}
	}
	m.Bias = (high + low) / 2
	if free > 0 {
		m.Bias = sum / free
	}
	return m
}
