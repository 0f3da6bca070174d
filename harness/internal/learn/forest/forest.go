// Package forest grows random forests (Breiman, 2001): each tree is grown in full on a bootstrap
// sample, and each split is the best by Gini impurity among a few features drawn at random.
package forest

import (
	"context"
	"slices"
	"strconv"

	"earmark/harness/internal/base/parallel"
)

// Forest is a set of trees that vote.
type Forest struct {
	Trees []Tree `stored:"trees"`
}

// Tree holds its nodes, with the root first. From a split, a vector goes to node Next if its
// feature is at most the threshold, and else to the node after that. A leaf has the feature -1,
// and its Next is the class that it votes for.
type Tree struct {
	Feature   []int32   `stored:"feature"`
	Threshold []float32 `stored:"threshold"`
	Next      []int32   `stored:"next"`
}

const leaf = -1

// Shares returns, for each of the classes, the share of the trees that put the vector in it.
func (f Forest) Shares(vector []float32, classes int) []float64 {
	shares := make([]float64, classes)
	for _, tree := range f.Trees {
		var node int32
		for tree.Feature[node] != leaf {
			var right int32
			if vector[tree.Feature[node]] > tree.Threshold[node] {
				right = 1
			}
			node = tree.Next[node] + right
		}
		shares[tree.Next[node]]++
	}
	for class := range shares {
		shares[class] /= float64(len(f.Trees))
	}
	return shares
}

// Grow returns a forest for at least one vector. Classes count from 0.
func Grow(ctx context.Context, vectors [][]float32, classes []int, trees, randomSeed int) (Forest, error) {
	columns, classCount := make([]column, len(vectors[0])), slices.Max(classes)+1
	err := parallel.For(ctx, len(columns), func(feature int) error {
		columns[feature] = newColumn(vectors, feature)
		return nil
	})
	if err != nil {
		return Forest{}, err
	}
	f := Forest{make([]Tree, trees)}
	return f, parallel.For(ctx, trees, func(i int) error {
		f.Trees[i] = growTree(columns, classes, classCount, parallel.Random(randomSeed, "tree", strconv.Itoa(i)))
		return nil
	})
}

// Fits reports whether a forest has trees, and every path through them ends in one of the classes.
func (f Forest) Fits(width, classes int) bool {
	for _, tree := range f.Trees {
		nodes := len(tree.Feature)
		if nodes == 0 || len(tree.Next) != nodes || len(tree.Threshold) != nodes {
			return false
		}
		for node, feature := range tree.Feature {
			next := int(tree.Next[node])
			isLeaf := feature == leaf && next >= 0 && next < classes
			isSplit := feature >= 0 && int(feature) < width && next > node && next < nodes-1 // so no path loops
			if !isLeaf && !isSplit {
				return false
			}
		}
	}
	return len(f.Trees) > 0
}
