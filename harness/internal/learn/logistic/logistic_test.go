package logistic

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// For the points 1 and -1, the weights are w and -w, and the loss 2 ln(1 + exp(-2w)) + w²/c.
// That is least at w = 1 if c = (1 + e²)/2.
func TestTwoPointsGetTheWeightsWorkedOutByHand(t *testing.T) {
	fitted, err := Fit(t.Context(), [][]float32{{1}, {-1}}, []int{0, 1}, (1+math.E*math.E)/2)
	if err != nil {
		t.Fatal(err)
	}
	for class, want := range [][]float64{{1, 0}, {-1, 0}} {
		if !floats.EqualApprox(fitted.Weights[class], want, 1e-3) {
			t.Errorf("class %d: got %v, want %v", class, fitted.Weights[class], want)
		}
	}
}

func probabilities(weights [][]float64, vector []float32) []float64 {
	logits := make([]float64, len(weights))
	for class, row := range weights {
		logits[class] = row[len(vector)]
		for i, value := range vector {
			logits[class] += row[i] * float64(value)
		}
	}
	total := floats.LogSumExp(logits)
	for class := range logits {
		logits[class] = math.Exp(logits[class] - total)
	}
	return logits
}

// Without features, the best probability of a class is its share of the vectors, however strong the penalty.
func TestBiasesAreNotPenalised(t *testing.T) {
	zeros := [][]float32{{0}, {0}, {0}, {0}}
	fitted, err := Fit(t.Context(), zeros, []int{0, 1, 1, 1}, 0.01)
	if err != nil {
		t.Fatal(err)
	}
	newcomer, err := fitted.NewClass(t.Context(), zeros)
	if err != nil {
		t.Fatal(err)
	}
	got, want := probabilities(append(fitted.Weights, newcomer), zeros[0]), []float64{0.125, 0.375, 0.5}
	if !floats.EqualApprox(got, want, 1e-3) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheGradientVanishesOnManyVectors(t *testing.T) {
	const count, kinds, width, c = 3001, 3, 5, 0.1
	random := rand.New(rand.NewPCG(1, 2))
	vectors, classes := make([][]float32, count), make([]int, count)
	for n := range vectors {
		classes[n] = n % kinds
		for range width {
			vectors[n] = append(vectors[n], float32(random.NormFloat64()))
		}
		vectors[n][classes[n]]++
	}
	fitted, err := Fit(t.Context(), vectors, classes, c)
	if err != nil {
		t.Fatal(err)
	}
	for class, row := range fitted.Weights {
		gradient := floats.ScaleTo(make([]float64, width), 1/c, row[:width])
		for n, vector := range vectors {
			residual := probabilities(fitted.Weights, vector)[class]
			if classes[n] == class {
				residual--
			}
			for i, value := range vector {
				gradient[i] += residual * float64(value)
			}
		}
		if floats.Norm(gradient, 2) > 0.1 { // it starts at about 800, and the penalty's share is 7
			t.Errorf("class %d: the gradient is %v", class, gradient)
		}
	}
}

func TestAFitCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, [][]float32{{1}, {-1}}, []int{0, 1}, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
