package kernel

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
)

var polynomialScratch = sync.Pool{New: func() any { return new([]float64) }}

// densitiesPortable expands each square into a polynomial, so that a density is one long dot
// product, which the f64 library does quickly. The expanded form needs float64.
func (g Gaussians) densitiesPortable(out []Lanes, top *Lanes, tile []float32, frames int, list []int32) {
	n := 2 * g.Width
	scratch := polynomialScratch.Get().(*[]float64)
	defer polynomialScratch.Put(scratch)
	*scratch = slices.Grow((*scratch)[:0], (frames+1)*n)
	terms := (*scratch)[:n]
	var powers [Tile][]float64
	for t := range frames {
		powers[t] = (*scratch)[(t+1)*n : (t+2)*n]
		for i := range g.Width {
			x := float64(tile[i*Tile+t])
			powers[t][2*i], powers[t][2*i+1] = x*x, x
		}
	}
	var dots [Tile]float64
	for row, index := range list {
		values := g.Values[int(index)*(n+1):][:n+1]
		constant := float64(values[n])
		for i := 0; i < n; i += 2 {
			a, b := float64(values[i]), float64(values[i+1])
			terms[i], terms[i+1] = a*a, 2*a*b
			constant -= b * b
		}
		f64.DotProductBatch(dots[:frames], powers[:frames], terms)
		for t, dot := range dots[:frames] {
			density := float32(constant - dot)
			if !(density > LeastLogLikelihood) {
				density = 2 * LeastLogLikelihood
			}
			out[row][t] = density
			if density > top[t] {
				top[t] = density
			}
		}
	}
}

// exponentiatePortable turns densities into shares and top into the log-likelihood.
// Shares stop at 2^-60, far above the slow denormal numbers.
func exponentiatePortable(shares []Lanes, top, total *Lanes, frames int) {
	clear(total[:])
	for i := range shares {
		row := shares[i][:frames]
		f32.Sub(row, row, top[:frames])
		f32.Scale(row, row, math.Ln2)
		f32.Clamp(row, row, -60*math.Ln2, 0)
		f32.ExpInPlace(row)
		f32.Add(total[:frames], total[:frames], row)
	}
	var logs Lanes
	f32.Log(logs[:frames], total[:frames])
	f32.AddScaled(logs[:frames], math.Ln2, top[:frames])
	*top = logs
}

func (m Moments) accumulatePortable(
	masks []uint32, rows []float32, shares []Lanes, scale *Lanes, least float32, list []int32,
) {
	stride := Stride(m.Columns)
	d := make([]float32, m.Columns)
	for i, index := range list {
		centre, sums := m.Centres[int(index)*stride:], m.Sums[2*int(index)*stride:]
		masks[i] = 0
		for t := range Tile {
			if p := shares[i][t] * scale[t]; p > least {
				masks[i] |= 1 << t
				f32.Sub(d, rows[t*stride:][:len(d)], centre[:len(d)])
				f32.AddScaled(sums[:len(d)], p, d)
				f32.Mul(d, d, d)
				f32.AddScaled(sums[stride:][:len(d)], p, d)
			}
		}
	}
}
