package pipeline

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Fusion adds up the parts' scores.
type Fusion struct {
	Weights []float64 `stored:"weights"`
	Offset  float64   `stored:"offset"`
}

// GivenFusion uses the weights that the settings give.
func GivenFusion(parts []Part) Fusion {
	var f Fusion
	for _, part := range parts {
		f.Weights = append(f.Weights, part.Weight)
	}
	return f
}

// Apply fuses scores[part][trial]. A trial that fails in any part fails.
func (f Fusion) Apply(scores [][]float64) []float64 {
	if len(scores) == 1 {
		return scores[0]
	}
	fused := make([]float64, len(scores[0]))
	for trial := range fused {
		fused[trial] = f.Offset
		for part, weight := range f.Weights {
			if math.IsInf(scores[part][trial], -1) {
				fused[trial] = math.Inf(-1)
				break
			}
			fused[trial] += weight * scores[part][trial]
		}
	}
	return fused
}

// LearnFusion fits a logistic regression to held-out scores[part][trial], giving genuine
// and impostor trials equal weight, so that a fused score is a log-likelihood ratio.
func LearnFusion(scores [][]float64, genuine []bool) (Fusion, error) {
	var trials []int
	var genuines float64
	sum := make([]float64, len(genuine))
	for _, part := range scores {
		floats.Add(sum, part)
	}
	for trial, total := range sum {
		if !math.IsNaN(total) && !math.IsInf(total, 0) {
			trials = append(trials, trial)
			if genuine[trial] {
				genuines++
			}
		}
	}
	impostors := float64(len(trials)) - genuines
	if genuines == 0 || impostors == 0 {
		return Fusion{}, errors.New("fuse: too few held-out trials to learn the weights from; " +
			"set protocol.user_folds with four or more background users, enrol more takes, " +
			"or give each system a weight")
	}

	r := regression{x: mat.NewDense(len(trials), len(scores)+1, nil)}
	spreads := make([]Spread, len(scores))
	for part := range scores {
		column := make([]float64, len(trials))
		for i, trial := range trials {
			column[i] = scores[part][trial]
		}
		spreads[part] = spreadOf(column)
		for i, score := range column {
			r.x.Set(i, part+1, spreads[part].z(score))
		}
	}
	for i, trial := range trials {
		r.x.Set(i, 0, 1)
		if genuine[trial] {
			r.y, r.weight = append(r.y, 1), append(r.weight, 0.5/genuines)
		} else {
			r.y, r.weight = append(r.y, 0), append(r.weight, 0.5/impostors)
		}
	}
	coefficients := r.fit()
	fusion := Fusion{Offset: coefficients[0]}
	for part, spread := range spreads {
		fusion.Weights = append(fusion.Weights, coefficients[part+1]/spread.SD)
		fusion.Offset -= fusion.Weights[part] * spread.Mean
	}
	return fusion, nil
}

type regression struct {
	x         *mat.Dense
	y, weight []float64
}

// fit takes Newton steps of bounded length, which cannot run away on heavy-tailed scores.
func (r regression) fit() []float64 {
	const (
		ridge       = 1e-3 // keeps the weights finite where the trials separate
		longestStep = 1.0
		mostSteps   = 100
	)
	_, width := r.x.Dims()
	w := make([]float64, width)
	for range mostSteps {
		gradient, hessian := floats.ScaleTo(make([]float64, width), ridge, w), make([]float64, width*width)
		for j := range width {
			hessian[j*width+j] = ridge
		}
		for i, y := range r.y {
			x := r.x.RawRowView(i)
			p := 1 / (1 + math.Exp(-floats.Dot(w, x)))
			floats.AddScaled(gradient, r.weight[i]*(p-y), x)
			for j := range width {
				floats.AddScaled(hessian[j*width:(j+1)*width], r.weight[i]*p*(1-p)*x[j], x)
			}
		}
		var step mat.VecDense
		err := step.SolveVec(mat.NewDense(width, width, hessian), mat.NewVecDense(width, gradient))
		if err != nil || step.Norm(2) < 1e-8 {
			break
		}
		floats.AddScaled(w, -min(1, longestStep/step.Norm(2)), step.RawVector().Data)
	}
	return w
}
