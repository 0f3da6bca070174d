// Package svm trains support vector machines with the kernel exp(-gamma |x - y|²).
//
// A machine is the function Σ w[i] K(x[i], x) + bias. Training minimises ½ wᵀKw - yᵀw over the
// weights w, which keep their sum and stay within bounds. With y and the bounds chosen to suit,
// that is the dual problem of both the two-class and the one-class machine, as in LIBSVM.
package svm

import (
	"context"
	"math"
	"slices"
	"sync"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/kernel"
)

// Machines holds machines that share their support vectors. It is safe for concurrent use.
type Machines struct {
	Gamma    float64     `stored:"gamma"`   // of the kernel
	Vectors  [][]float32 `stored:"vectors"` // the support vectors of all machines
	Machines []Machine   `stored:"machines"`

	layOut sync.Once
	tiles  kernel.Tiles // of Vectors
}

// Machine is one decision function.
type Machine struct {
	Support []int32   `stored:"support"` // indices into the model's vectors
	Weights []float32 `stored:"weights"` // of those vectors' kernel values
	Bias    float64   `stored:"bias"`    // added to their sum
}

// Decide writes the decision value of each wanted machine.
func (m *Machines) Decide(vector []float32, wanted []bool, values []float64) {
	m.layOut.Do(func() { m.tiles = kernel.NewTiles(m.Vectors) })
	similarities := memory.Borrow(m.tiles.Len())
	defer similarities.Return()
	m.tiles.Radial(similarities.Values, vector, m.Gamma)
	for i, machine := range m.Machines {
		if wanted[i] {
			values[i] = machine.decide(similarities.Values)
		}
	}
}

func (m Machine) decide(similarities []float32) float64 {
	sum, w, at, k := m.Bias, m.Weights, m.Support, similarities
	for ; len(w) >= 4 && len(at) >= 4; w, at = w[4:], at[4:] { // four at a time, so that few additions wait
		sum += float64(w[0]*k[at[0]] + w[1]*k[at[1]] + w[2]*k[at[2]] + w[3]*k[at[3]])
	}
	for i, weight := range w {
		sum += float64(weight * k[at[i]])
	}
	return sum
}

// Train returns a number of two-class machines. For each, cost gives what it costs to leave a vector
// inside the margin: positive for the machine's own class, and negative for the other. Both classes
// have a vector. One whose cost is 0 does not affect that machine.
func Train(
	ctx context.Context, vectors [][]float32, gamma float64, machines int, cost func(machine, vector int) float64,
) (*Machines, error) {
	all, trained := newGram(vectors, gamma), make([]Machine, machines)
	if machines > 1 {
		if err := all.keepMatrix(ctx); err != nil {
			return nil, err
		}
	}
	err := parallel.For(ctx, machines, func(m int) (err error) {
		points := make([]point, len(vectors))
		for i := range points {
			c := cost(m, i)
			points[i] = point{least: min(0, c), most: max(0, c), residual: math.Copysign(1, c)}
		}
		trained[m], err = solve(ctx, all, points)
		return err
	})
	if err != nil {
		return nil, err
	}
	return newMachines(all, trained), nil
}

// TrainOneClass returns one machine, which is negative at no more than the share nu of the
// vectors (Schölkopf et al., 2001). As in LIBSVM, its weights add up to nu times their number.
func TrainOneClass(ctx context.Context, vectors [][]float32, nu, gamma float64) (*Machines, error) {
	all, points := newGram(vectors, gamma), make([]point, len(vectors))
	var start []change
	for i := range points {
		points[i] = point{most: 1, weight: min(max(nu*float64(len(points))-float64(i), 0), 1)}
		if points[i].weight > 0 {
			start = append(start, change{i, float32(points[i].weight)})
		}
	}
	for changes := range slices.Chunk(start, workingSetSize) {
		all.updateResiduals(points, changes)
	}
	machine, err := solve(ctx, all, points)
	if err != nil {
		return nil, err
	}
	return newMachines(all, []Machine{machine}), nil
}

// newMachines keeps only the vectors that support a machine.
func newMachines(all *gram, machines []Machine) *Machines {
	m := &Machines{Gamma: all.gamma, Machines: machines}
	kept := map[int32]int32{}
	for _, machine := range machines {
		for i, vector := range machine.Support {
			if _, ok := kept[vector]; !ok {
				kept[vector] = int32(len(m.Vectors))
				m.Vectors = append(m.Vectors, all.vectors[vector])
			}
			machine.Support[i] = kept[vector]
		}
	}
	return m
}
