// Package logistic fits multinomial logistic regression. It minimises the sum of the vectors'
// negative log-probabilities, plus the sum of the squared weights over 2c. Biases are not penalised.
package logistic

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
)

// Regression is a fitted regression, with what it needs to take in a further class.
type Regression struct {
	// Weights has a row for each class: a weight for each feature, and then the bias.
	// Their product with a vector is the class's logit.
	Weights [][]float64

	c      float64
	blocks []block
}

// Fit learns from at least one vector of each class. Classes count from 0.
func Fit(ctx context.Context, vectors [][]float32, classes []int, c float64) (*Regression, error) {
	m := &Regression{c: c, blocks: newBlocks(vectors, classes)}
	width := len(vectors[0]) + 1
	weights, err := minimise(ctx, m.blocks, make([]float64, (slices.Max(classes)+1)*width), c)
	if err != nil {
		return nil, err
	}
	m.Weights = slices.Collect(slices.Chunk(weights, width))
	for i, b := range m.blocks {
		m.blocks[i] = b.settled(m.Weights)
	}
	return m, nil
}

// NewClass returns the best row of weights for one more class, while those of the others stay as they are.
func (m *Regression) NewClass(ctx context.Context, vectors [][]float32) ([]float64, error) {
	blocks := slices.Clone(m.blocks)
	for _, b := range newBlocks(vectors, make([]int, len(vectors))) {
		own := b.settled(m.Weights)
		own.classes = b.classes
		blocks = append(blocks, own)
	}
	return minimise(ctx, blocks, make([]float64, len(m.Weights[0])), m.c)
}

// leastGain is the share by which the loss must still fall for a fit to go on.
const leastGain = 1e-5

// minimise runs L-BFGS from the start, and returns the best weights.
func minimise(ctx context.Context, blocks []block, start []float64, c float64) ([]float64, error) {
	// gonum asks for the loss and then for the gradient at the same weights, which one pass gives together.
	gradient := make([]float64, len(start))
	problem := optimize.Problem{
		Func:   func(weights []float64) float64 { return objective(ctx, gradient, blocks, weights, c) },
		Grad:   func(dst, _ []float64) { copy(dst, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{
		Converger:       &optimize.FunctionConverge{Relative: leastGain, Iterations: 10},
		MajorIterations: 2000,
	}
	// A search fails where rounding spoils its direction. A new one starts straight downhill,
	// so if that gains nothing, the weights are as good as float32 can tell.
	for loss := math.Inf(1); ; {
		result, err := optimize.Minimize(problem, start, settings, &optimize.LBFGS{})
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case result == nil || math.IsNaN(result.F) || math.IsInf(result.F, 0):
			return nil, errors.New("the fit overflows; look for huge values among the features")
		case err == nil || loss-result.F <= leastGain*max(result.F, 1):
			return result.X, nil
		}
		start, loss = result.X, result.F
	}
}

// objective returns the penalised loss and writes its gradient.
func objective(ctx context.Context, gradient []float64, blocks []block, weights []float64, c float64) float64 {
	// Each of these parts is summed by one worker, so that the result is the same with any number of workers.
	const mostParts = 16
	parts := slices.Collect(slices.Chunk(blocks, (len(blocks)+mostParts-1)/mostParts))
	losses, gradients := make([]float64, len(parts)), make([]*memory.Buffer, len(parts))
	narrow := slice.Convert[float32](weights)
	err := parallel.For(ctx, len(parts), func(p int) error {
		gradients[p] = memory.Borrow(len(weights))
		clear(gradients[p].Values)
		for _, b := range parts[p] {
			losses[p] += b.loss(gradients[p].Values, narrow)
		}
		return nil
	})
	if err != nil {
		return math.NaN()
	}
	for _, part := range gradients[1:] {
		f32.Add(gradients[0].Values, gradients[0].Values, part.Values)
		part.Return()
	}
	defer gradients[0].Return()
	loss, width := floats.Sum(losses), blocks[0].vectors.Width
	for i, weight := range weights {
		gradient[i] = float64(gradients[0].Values[i])
		if i%width != width-1 {
			loss += weight * weight / (2 * c)
			gradient[i] += weight / c
		}
	}
	return loss
}
