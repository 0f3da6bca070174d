package main

import "github.com/mmcloughlin/avo/operand"

// These kernels' contracts, and the layout of their data, are in ../tiles.go. Strides are in bytes.
func init() {
	const params = "out *float32, stride int, tile *float32, tileStride int, rows *float32, width, count int"
	families["tiles"] = []kernel{
		{"products", params, products},
		{"radial", params + ",\n\tscale *float32", radial},
		{"euclideans", params, euclideans},
		{"manhattans", params, manhattans},
	}
}

func products(v *simd) {
	v.rowsByTile(func(sum, x, y vector) { v.VFMADD231PS(x, y, sum) }, func(vector) {})
}

func (v *simd) addSquaredDifference(sum, x, y vector) {
	difference := v.vector()
	v.VSUBPS(x, y, difference)
	v.VFMADD231PS(difference, difference, sum)
}

func euclideans(v *simd) {
	v.rowsByTile(v.addSquaredDifference, func(sum vector) { v.VSQRTPS(sum, sum) })
}

func manhattans(v *simd) {
	magnitude := v.load(v.bits(0x7fffffff))
	addDifference := func(sum, x, y vector) {
		difference := v.vector()
		v.VSUBPS(x, y, difference)
		v.VANDPS(magnitude, difference, difference)
		v.VADDPS(difference, sum, sum)
	}
	v.rowsByTile(addDifference, func(vector) {})
}

func radial(v *simd) {
	v.rowsByTile(v.addSquaredDifference, func(sum vector) {
		v.VMULPS(v.broadcast(v.pointer("scale")), sum, sum)
		v.VMAXPS(v.constant(-60), sum, sum) // takes the constant if the sum is NaN
		v.exp2(sum)
	})
}

// rowsByTile sums a term over the dimensions, for each row and each vector of the tile. It takes as
// many rows at once as give eight independent sums, which keep both multiply-add units busy.
func (v *simd) rowsByTile(add func(sum, x, y vector), finish func(sum vector)) {
	vectors := tileFrames / v.lanes
	out, stride, rows := v.pointer("out"), v.argument("stride"), v.pointer("rows")
	tileStride, rowBytes := v.argument("tileStride"), v.argument("width")
	v.SHLQ(operand.U8(2), rowBytes)
	row := v.strided(rowBytes)
	v.inSteps(v.argument("count"), 8/vectors, 1, func(n int) {
		sums := make([]vector, n*vectors)
		for i := range sums {
			sums[i] = v.zero()
		}
		tile, at := v.pointer("tile"), mem{Base: v.clone(rows.Base)}
		v.loop(v.argument("width"), 1, func() {
			values := make([]vector, n)
			for r := range values {
				values[r] = v.broadcast(row(at, r))
			}
			for i := range vectors {
				x := v.load(tile.Offset(i * v.bytes()))
				for r, y := range values {
					add(sums[r*vectors+i], x, y)
				}
			}
			v.ADDQ(tileStride, tile.Base)
			v.advance(at, 4)
		})
		for r := range n {
			for i, sum := range sums[r*vectors:][:vectors] {
				finish(sum)
				v.VMOVUPS(sum, out.Offset(i*v.bytes()))
			}
			v.ADDQ(stride, out.Base)
			v.ADDQ(rowBytes, rows.Base)
		}
	})
}
