package svm

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// cloud returns vectors whose mean depends a little on whether their index is even.
func cloud(n, width int) [][]float32 {
	random, vectors := rand.New(rand.NewPCG(1, 2)), make([][]float32, n)
	for i := range vectors {
		for range width {
			vectors[i] = append(vectors[i], float32(random.NormFloat64()+0.5*float64(i%2)))
		}
	}
	return vectors
}

func sign(vector int) float64 { return float64(1 - 2*(vector%2)) }

func TestTwoVectorsGiveTheMachineFoundByHand(t *testing.T) {
	// The weights are ±1/(1-K), which puts both vectors on the margin, unless c is less.
	vectors, k := [][]float32{{0}, {1}}, math.Exp(-0.5)
	for c, want := range map[float64]float64{10: 1, 0.5: 0.5 * (1 - k)} {
		m, err := Train(t.Context(), vectors, 0.5, 1, func(_, i int) float64 { return c * sign(i) })
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float64, 2)
		m.Decide(vectors[0], []bool{true}, got)
		m.Decide(vectors[1], []bool{true}, got[1:])
		if !floats.EqualApprox(got, []float64{want, -want}, 1e-5) {
			t.Errorf("c %v: got %v, want ±%v", c, got, want)
		}
	}
}

// The conditions of Karush, Kuhn and Tucker hold at the optimum and nowhere else.
func TestAMachineOfManyWorkingSetsIsOptimal(t *testing.T) {
	vectors := cloud(3*workingSetSize, 4)
	vectors[1], vectors[3] = vectors[0], vectors[0] // equal vectors in both classes
	for _, c := range []float64{1, 30} {
		all, points := newGram(vectors, 0.25), make([]point, len(vectors))
		for i := range points {
			points[i] = point{least: min(0, c*sign(i)), most: max(0, c*sign(i)), residual: sign(i)}
		}
		machine, err := solve(t.Context(), all, points)
		if err != nil {
			t.Fatal(err)
		}
		model, sum, value := newMachines(all, []Machine{machine}), 0.0, make([]float64, 1)
		for i, p := range points {
			model.Decide(vectors[i], []bool{true}, value)
			margin, weight := sign(i)*value[0], math.Abs(p.weight)
			if weight > c || weight < c && margin < 1-2*tolerance || weight > 0 && margin > 1+2*tolerance {
				t.Fatalf("c %v: vector %d has the weight %v at the margin %v", c, i, weight, margin)
			}
			sum += p.weight
		}
		if math.Abs(sum) > 1e-9 {
			t.Errorf("c %v: the weights add up to %v", c, sum)
		}
	}
}

func TestKeepingTheMatrixChangesNoMachine(t *testing.T) {
	vectors, cost := cloud(1500, 7), func(_, i int) float64 { return sign(i) }
	computed, err := Train(t.Context(), vectors, 0.1, 1, cost) // one machine keeps no matrix
	if err != nil {
		t.Fatal(err)
	}
	kept, err := Train(t.Context(), vectors, 0.1, 2, cost)
	if err != nil || !reflect.DeepEqual(computed.Machines[0], kept.Machines[0]) {
		t.Errorf("the machines differ, or: %v", err)
	}
}

func TestNuIsTheShareOutsideAOneClassMachine(t *testing.T) {
	vectors := cloud(2500, 3)
	m, err := TrainOneClass(t.Context(), vectors, 0.45, 0.3)
	if err != nil {
		t.Fatal(err)
	}
	outside, value := 0.0, make([]float64, 1)
	for _, vector := range vectors {
		m.Decide(vector, []bool{true}, value)
		if value[0] < 0 {
			outside += 1 / float64(len(vectors))
		}
	}
	if math.Abs(outside-0.45) > 0.01 {
		t.Errorf("%.3f lie outside", outside)
	}
}
