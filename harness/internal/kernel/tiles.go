package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Tiles holds vectors for comparing with many others. They lie in tiles of [Tile] vectors, and
// each tile has one run of Tile values for each dimension. Vectors of zeros fill the last tile.
//
// A result depends on its own two vectors alone, to the last bit.
type Tiles struct {
	Width  int
	Values []float32
}

// NewTiles copies at least one vector. All have one width, which is not 0.
func NewTiles(vectors [][]float32) Tiles {
	t := Tiles{Width: len(vectors[0])}
	t.Values = make([]float32, roundUp(len(vectors), Tile)*t.Width)
	for i, vector := range vectors {
		lane := t.Values[i/Tile*Tile*t.Width+i%Tile:]
		for j, value := range vector {
			lane[j*Tile] = value
		}
	}
	return t
}

// Len returns the number of vectors, with those that fill the last tile.
func (t Tiles) Len() int { return len(t.Values) / t.Width }

// At returns the one tile that begins with vector first, which is a multiple of [Tile].
func (t Tiles) At(first int) Tiles { return Tiles{t.Width, t.Values[first*t.Width:][:Tile*t.Width]} }

// Products makes out[r*t.Len()+i] the dot product of row r and vector i. The rows, of which there is
// at least one, have the vectors' width and follow each other.
func (t Tiles) Products(out, rows []float32) {
	for first := 0; first < t.Len(); first += Tile {
		weighColumns(out[first:], t.Len(), t.At(first).Values, Tile, rows, t.Width)
	}
}

// Mix makes column i of dst the sum of src's columns, weighted by row i. The rows have one weight for each of
// src's width columns. The columns are frames long and follow each other; dst and src do not overlap.
func Mix(dst, src []float32, frames int, rows []float32, width int) {
	for next := 0; next < frames; next += Tile {
		from := max(min(next, frames-Tile), 0) // the last tile overlaps the one before
		weighColumns(dst[from:], frames, src[from:], frames, rows, width)
	}
}

// weighColumns writes a weighted sum of the columns for each row, over their first [Tile] values or all that they have.
func weighColumns(out []float32, outStride int, columns []float32, stride int, rows []float32, width int) {
	length, count := min(stride, Tile), len(rows)/width
	_, _ = out[(count-1)*outStride+length-1], columns[(width-1)*stride+length-1] // the assembly checks no bounds
	if active != portable && length == Tile {
		productsSIMD(&out[0], 4*outStride, &columns[0], 4*stride, &rows[0], width, count)
		return
	}
	for r := range count {
		sums := out[r*outStride:][:length]
		clear(sums)
		for j, weight := range rows[r*width:][:width] {
			f32.AddScaled(sums, weight, columns[j*stride:])
		}
	}
}

// Euclidean makes out[i] the distance between the row and vector i. It needs [HasAssembly].
func (t Tiles) Euclidean(out, row []float32) { t.distances(out, row, euclideansSIMD) }

// Manhattan is like [Tiles.Euclidean], with the sum of the absolute differences.
func (t Tiles) Manhattan(out, row []float32) { t.distances(out, row, manhattansSIMD) }

func (t Tiles) distances(out, row []float32, kernel func(*float32, int, *float32, int, *float32, int, int)) {
	count := t.Len()
	_, _ = out[count-1], row[t.Width-1] // the assembly checks no bounds
	for first := 0; first < count; first += Tile {
		kernel(&out[first], 0, &t.Values[first*t.Width], 4*Tile, &row[0], t.Width, 1)
	}
}

// Radial is like [Tiles.Products], with the radial basis function exp(-gamma |row - vector|²).
// Results stop at 2^-60, far above the slow denormal numbers.
func (t Tiles) Radial(out, rows []float32, gamma float64) {
	stride, count := t.Len(), len(rows)/t.Width
	_ = out[count*stride-1] // the assembly checks no bounds
	scale := float32(-gamma * math.Log2E)
	for first := 0; first < stride; first += Tile {
		tile := t.Values[first*t.Width:]
		if active != portable {
			radialSIMD(&out[first], 4*stride, &tile[0], 4*Tile, &rows[0], t.Width, count, &scale)
			continue
		}
		for r := range count {
			radialPortable(out[r*stride+first:][:Tile], tile, rows[r*t.Width:][:t.Width], gamma)
		}
	}
}

func radialPortable(out, tile, row []float32, gamma float64) {
	for first := 0; first < Tile; first += 4 { // four sums stay in registers
		var a, b, c, d float32
		for j, value := range row {
			x := (*[4]float32)(tile[j*Tile+first:])
			a += (x[0] - value) * (x[0] - value)
			b += (x[1] - value) * (x[1] - value)
			c += (x[2] - value) * (x[2] - value)
			d += (x[3] - value) * (x[3] - value)
		}
		out[first], out[first+1], out[first+2], out[first+3] = a, b, c, d
	}
	f32.Scale(out, out, float32(-gamma))
	f32.Clamp(out, out, -60*math.Ln2, 0)
	f32.ExpInPlace(out)
}
