package kernel

import (
	"sync"

	"github.com/tphakala/simd/f32"
)

// portableRow is a complex row of the portable path.
type portableRow [2 * portableLanes]float32

func rowOf(data []float32, row int) *portableRow { return (*portableRow)(data[2*portableLanes*row:]) }

func (z *portableRow) re() []float32 { return z[:portableLanes] }
func (z *portableRow) im() []float32 { return z[portableLanes:] }

// setProduct makes z the product of another row and a number.
func (z *portableRow) setProduct(x *portableRow, w complex64) {
	f32.Scale(z[:], x[:], real(w))
	f32.AddScaled(z.re(), -imag(w), x.im())
	f32.AddScaled(z.im(), imag(w), x.re())
}

// crossButterfly makes behind a - ib, and ahead a + ib.
func crossButterfly(behind, ahead, a, b *portableRow) {
	f32.AddSub(behind.re(), ahead.re(), a.re(), b.im())
	f32.AddSub(ahead.im(), behind.im(), a.im(), b.re())
}

// butterflyRows is pooled, since whatever is handed to the f32 library escapes to the heap.
type butterflyRows struct {
	in, work  [5]portableRow
	even, odd portableRow
	out       [5]*portableRow
}

var butterflyPool = sync.Pool{New: func() any { return new(butterflyRows) }}

var oddRoots = [...][]complex128{3: {1, root(1, 3), root(2, 3)}, 5: {1, root(1, 5), root(2, 5), root(3, 5), root(4, 5)}}

func passPortable(data []float32, twiddles []complex64, radix, leg int) {
	b := butterflyPool.Get().(*butterflyRows)
	for ; len(data) > 0; data, twiddles = data[radix*leg:], twiddles[radix-1:] {
		for at := 0; at < leg; at += 2 * portableLanes {
			for j := range radix {
				b.out[j] = (*portableRow)(data[j*leg+at:])
			}
			b.in[0] = *b.out[0]
			for j := 1; j < radix; j++ {
				b.in[j].setProduct(b.out[j], twiddles[j-1])
			}
			b.transform(radix)
		}
	}
	clear(b.out[:])
	butterflyPool.Put(b)
}

// transform expects out[0] to hold in[0].
func (b *butterflyRows) transform(n int) {
	x, t, y := &b.in, &b.work, &b.out
	switch n {
	case 2:
		f32.AddSub(y[0][:], y[1][:], x[0][:], x[1][:])
	case 4:
		f32.AddSub(t[0][:], t[2][:], x[0][:], x[2][:])
		f32.AddSub(t[1][:], t[3][:], x[1][:], x[3][:])
		f32.AddSub(y[0][:], y[2][:], t[0][:], t[1][:])
		crossButterfly(y[1], y[3], &t[2], &t[3])
	default:
		for j := 1; j <= n/2; j++ {
			f32.AddSub(t[j][:], t[n-j][:], x[j][:], x[n-j][:])
			f32.Add(y[0][:], y[0][:], t[j][:])
		}
		for k := 1; k <= n/2; k++ {
			b.even, b.odd = x[0], portableRow{}
			for j := 1; j <= n/2; j++ {
				w := complex64(oddRoots[n][j*k%n])
				f32.AddScaled(b.even[:], real(w), t[j][:])
				f32.AddScaled(b.odd[:], -imag(w), t[n-j][:])
			}
			crossButterfly(y[k], y[n-k], &b.even, &b.odd)
		}
	}
}

func toRowsPortable(dst []float32, dstStride int, src []float32, srcStride, rows int) {
	for i := 0; i < rows; i += 4 {
		row := func(j int) *[portableLanes]float32 { return (*[portableLanes]float32)(dst[(i+j)*dstStride:]) }
		a, b, c, d := row(0), row(1), row(2), row(3)
		for lane := range portableLanes {
			x := (*[4]float32)(src[lane*srcStride+i:])
			a[lane], b[lane], c[lane], d[lane] = x[0], x[1], x[2], x[3]
		}
	}
}

func unzipPortable(dst, src []float32, pairs []binPair) {
	for k, pair := range pairs {
		a, b := rowOf(src, int(pair.row)), rowOf(src, int(pair.mirror))
		reals, imaginaries := rowOf(dst, 2*k), rowOf(dst, 2*k+1)
		f32.AddSub(reals.re(), imaginaries.im(), b.re(), a.re())
		f32.AddSub(reals.im(), imaginaries.re(), a.im(), b.im())
	}
}

func turnPortable(data, turns []float32, phases []complex64) {
	var x portableRow
	for i, phase := range phases {
		z, turn := rowOf(data, i), rowOf(turns, i)
		x.setProduct(z, phase)
		f32.MulComplex(z.re(), z.im(), x.re(), x.im(), turn.re(), turn.im())
	}
}

func scatterPowerPortable(dst []float32, at, stride int, src []float32, rows []int32) {
	for i, row := range rows {
		z, power := rowOf(src, int(row)), dst[at+i*stride:][:portableLanes]
		f32.AbsSqComplex(power, z.re(), z.im())
		if stride < 0 {
			f32.Reverse(power, power)
		}
	}
}
