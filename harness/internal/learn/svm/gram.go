package svm

import (
	"context"
	"slices"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

// MostKept is the most vectors whose kernel matrix is kept, in 144 MB. Beyond it, values are
// computed whenever they are needed, so that memory grows only with the number of vectors.
const MostKept = 6000

// gram gives the kernel's values between the training vectors. They are the same, kept or not.
type gram struct {
	vectors [][]float32
	tiles   kernel.Tiles
	gamma   float64
	matrix  [][]float32 // for each tile, a row of kernel.Tile values for each vector; nil unless kept
}

func newGram(vectors [][]float32, gamma float64) *gram {
	return &gram{vectors: vectors, tiles: kernel.NewTiles(vectors), gamma: gamma}
}

// keepMatrix computes all values once, if there is room for them.
func (g *gram) keepMatrix(ctx context.Context) error {
	if len(g.vectors) > MostKept {
		return nil
	}
	rows := slices.Concat(g.vectors...)
	g.matrix = make([][]float32, g.tiles.Len()/kernel.Tile)
	return parallel.For(ctx, len(g.matrix), func(tile int) error {
		g.matrix[tile] = make([]float32, len(g.vectors)*kernel.Tile)
		g.tiles.At(tile*kernel.Tile).Radial(g.matrix[tile], rows, g.gamma)
		return nil
	})
}

// among returns a function that writes a row of the kernel matrix of some vectors.
// The row needs room for a whole number of tiles.
func (g *gram) among(set []int) func(row []float32, i int) {
	if g.matrix == nil {
		tiles := kernel.NewTiles(slice.Map(set, func(i int) []float32 { return g.vectors[i] }))
		return func(row []float32, i int) { tiles.Radial(row, g.vectors[set[i]], g.gamma) }
	}
	return func(row []float32, i int) {
		tile, lane := g.matrix[set[i]/kernel.Tile], set[i]%kernel.Tile
		for j, vector := range set {
			row[j] = tile[vector*kernel.Tile+lane]
		}
	}
}

// change is what was added to a vector's weight.
type change struct {
	vector int
	by     float32
}

// updateResiduals makes every point's residual follow at least one change of weights.
func (g *gram) updateResiduals(points []point, changes []change) {
	var rows, amounts []float32
	for _, c := range changes {
		amounts = append(amounts, c.by)
		if g.matrix == nil {
			rows = append(rows, g.vectors[c.vector]...)
		}
	}
	buffer := memory.Borrow(len(changes) * kernel.Tile)
	defer buffer.Return()
	values, sums := kernel.Tiles{Width: len(changes), Values: buffer.Values}, make([]float32, kernel.Tile)
	for first := 0; first < len(points); first += kernel.Tile {
		if g.matrix == nil {
			g.tiles.At(first).Radial(values.Values, rows, g.gamma)
		} else {
			tile := g.matrix[first/kernel.Tile]
			for i, c := range changes {
				*(*kernel.Lanes)(values.Values[i*kernel.Tile:]) = kernel.Lanes(tile[c.vector*kernel.Tile:])
			}
		}
		values.Products(sums, amounts)
		for i := first; i < min(first+kernel.Tile, len(points)); i++ {
			points[i].residual -= float64(sums[i-first])
		}
	}
}
