package gmm

import (
	"math"

	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
)

// Grid cuts each dimension into the cells of a [kernel.Sieve]. Its bounds hold on any grid,
// but are tightest on one that fits the frames.
type Grid []kernel.Edges

// NewGrid spaces the edges evenly about the mean of the takes' frames.
func NewGrid(takes []feature.Matrix) Grid {
	const outermost = 1.7 // standard deviations from the mean
	all, grid := Fit(takes), make(Grid, takes[0].Width)
	for i := range grid {
		reach := outermost * math.Sqrt(float64(all.Variances[i]))
		for k := range grid[i] {
			grid[i][k] = all.Means[i] + float32(reach*(2*float64(k)/(kernel.Cells-2)-1))
		}
	}
	return grid
}

// cell finds a value's cell by bisection, with no branch to mispredict.
func cell(edges *kernel.Edges, x float32) uint8 {
	at := 0
	for step := kernel.Cells / 2; step > 0; step /= 2 {
		above := 0
		if x >= edges[at+step-1] {
			above = 1
		}
		at += above * step
	}
	return uint8(at)
}

// Pool holds the frames of many takes, one after another, so that a model can score any of them together.
type Pool struct {
	width, columns int
	frames         kernel.Placed
}

// NewPool joins the frames of the takes.
func NewPool(takes []feature.Matrix, grid Grid) *Pool {
	frames := 0
	for _, take := range takes {
		frames += take.Frames
	}
	p := &Pool{width: len(grid), columns: kernel.SieveColumns(len(grid))}
	p.frames.Rows, p.frames.Cells = memory.Large[float32](frames*p.columns), memory.Large[uint8](frames*p.columns)
	first := 0
	for _, take := range takes {
		kernel.Transpose(p.frames.Rows[first*p.columns:], p.columns, take.Data, take.Frames, p.width, take.Frames)
		for i := range grid {
			for t, x := range take.Column(i) {
				p.frames.Cells[(first+t)*p.columns+i] = cell(&grid[i], x)
			}
		}
		first += take.Frames
	}
	return p
}

// Places lists those of all frames.
func (p *Pool) Places() []int32 { return countTo(nil, len(p.frames.Rows)/p.columns) }

// Pick returns the frames at some places.
func (p *Pool) Pick(places []int32) feature.Matrix {
	picked := feature.NewMatrix(len(places), p.width)
	rows := memory.Borrow(kernel.Tile * p.columns)
	defer rows.Return()
	for first := 0; first < len(places); first += kernel.Tile {
		tile := placesIn(places, first/kernel.Tile)
		for t, place := range tile {
			copy(rows.Values[t*p.columns:], p.frames.Rows[int(place)*p.columns:][:p.columns])
		}
		kernel.Transpose(picked.Data[first:], len(places), rows.Values, p.columns, len(tile), p.width)
	}
	return picked
}

// Sift is [Score] for the frames at some places, with the margin of [kernel.Sieve.Score].
// The sieve has the pool's grid.
func (p *Pool) Sift(sieve *kernel.Sieve, places []int32, margin float32) feature.Matrix {
	scores := sieve.Score(p.frames, places, margin)
	return feature.Matrix{Frames: len(places), Width: len(scores) / len(places), Data: scores}
}
