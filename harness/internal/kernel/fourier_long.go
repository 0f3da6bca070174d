package kernel

import (
	"math"
	"sync"

	"earmark/harness/internal/base/memory"
)

const (
	// A transform whose intermediate result exceeds sweepValues makes it in several
	// sweeps over the samples, but in no more than maxSweeps.
	sweepValues = 1 << 24
	maxSweeps   = 8
)

// FastSize returns the least number from n on that has no prime factor above 5, as
// SciPy's next_fast_len does for real input.
func FastSize(n int) int {
	best := math.MaxInt
	for fives := 1; fives < best; fives *= 5 {
		for odd := fives; odd < best; odd *= 3 {
			size := odd
			for size < n {
				size *= 2
			}
			best = min(best, size)
		}
	}
	return best
}

// PowerSpectrum pads the samples with zeros to size = FastSize(len(samples)) and calls
// use with the squared moduli of bins 0 to size/2, unscaled. They are valid only during
// that call, which may overwrite them.
func PowerSpectrum(samples []float32, use func(power []float32, size int)) {
	size := FastSize(len(samples))
	f := longFFTOf(size)
	// Whole rows are written, which reach a little beyond both ends.
	power := memory.Borrow(f.lanes + size/2 + f.height + f.lanes)
	defer power.Return()
	f.power(power.Values, samples, sweepValues)
	use(power.Values[f.lanes:][:size/2+1], size)
}

type longKey struct{ size, lanes int }

// longFFTs caches the plans. It needs no limit: fast sizes are few, and a plan grows
// with the size's square root.
var longFFTs sync.Map

func longFFTOf(size int) *longFFT {
	key := longKey{size, rowLanes()}
	known, ok := longFFTs.Load(key)
	if !ok {
		known, _ = longFFTs.LoadOrStore(key, newLongFFT(size))
	}
	return known.(*longFFT)
}

// longFFT is the four-step transform of one long real signal, laid out as a table of
// height lines of width samples. It transforms down the columns, two in each lane.
// Then it takes a group of the resulting lines, one in each lane, multiplies column n of
// line k by root(n k, size) and transforms across, which gives bins k + height j.
type longFFT struct {
	lanes, height, width int
	down, across         fft
	pairs                []binPair    // the lines that the spectrum's symmetry leaves to do, in whole groups
	turns                []float32    // for each column, a complex row of half the first group's factors
	steps                []complex128 // for each column, how its factors change from group to group
}

func newLongFFT(size int) *longFFT {
	height := int(math.Sqrt(float64(size)))
	for size%height != 0 {
		height--
	}
	lanes, width := rowLanes(), size/height
	f := &longFFT{lanes: lanes, height: height, width: width, down: newFFT(height), across: newFFT(width)}
	f.pairs = f.down.pairs(roundUp(height/2+1, lanes))
	f.turns, f.steps = make([]float32, 2*lanes*width), make([]complex128, width)
	for n := range width {
		factor, step := complex128(1), root(n, size)
		for lane := range lanes {
			f.turns[2*n*lanes+lane], f.turns[(2*n+1)*lanes+lane] = float32(real(factor)/2), float32(imag(factor)/2)
			factor *= step
		}
		f.steps[n] = factor
	}
	return f
}

// power writes bin k to dst[f.lanes+k].
func (f *longFFT) power(dst, samples []float32, sweepValues int) {
	f.transform(samples, sweepValues, func(group []float32, first int) {
		// A bin above size/2 stands for its mirror image, so those rows run backwards.
		upper := f.across.rows[f.width/2:]
		scatterPower(dst, f.lanes+first, f.height, group, f.across.rows[:len(upper)])
		scatterPower(dst, len(upper)*f.height-first+1, -f.height, group, upper)
	})
}

// transform passes on each group of lines. Its complex row across.rows[j] has the bins from first + height j on.
func (f *longFFT) transform(samples []float32, sweepValues int, use func(group []float32, first int)) {
	groups, groupValues := len(f.pairs)/f.lanes, 2*f.lanes*roundUp(f.width, 2*f.lanes)
	perSweep := min(groups, max(sweepValues/groupValues, groups/maxSweeps+1))
	lines := memory.Borrow(perSweep * groupValues)
	defer lines.Return()
	exact, phases := make([]complex128, f.width), make([]complex64, f.width)
	for n := range exact {
		exact[n] = 1
	}
	for group := range groups {
		if group%perSweep == 0 {
			pairs := f.pairs[group*f.lanes : min(group+perSweep, groups)*f.lanes]
			f.transformDown(lines.Values, groupValues, samples, pairs)
		}
		for n, phase := range exact {
			phases[n], exact[n] = complex64(phase), phase*f.steps[n]
		}
		values := lines.Values[group%perSweep*groupValues:][:groupValues]
		f.transformAcross(values, phases)
		use(values, group*f.lanes)
	}
}

// transformDown writes the lines of pairs to dst, each group as complex rows, one for each column.
func (f *longFFT) transformDown(dst []float32, groupValues int, samples []float32, pairs []binPair) {
	span := 2 * f.lanes
	buffer := memory.Borrow(span * (f.height + span))
	defer buffer.Return()
	columns, unzipped := buffer.Values[:span*f.height], buffer.Values[span*f.height:]
	for column := 0; column < f.width; column += span {
		// Columns past the last hold the next line's samples, and nothing reads their results.
		f.copyColumns(columns, samples, column)
		f.down.transform(columns)
		for group := range len(pairs) / f.lanes {
			if active == portable {
				unzipPortable(unzipped, columns, pairs[group*f.lanes:][:f.lanes])
			} else {
				unzipSIMD(&unzipped[0], &columns[0], &pairs[group*f.lanes].row, f.lanes)
			}
			rows := dst[group*groupValues+column*span:]
			toRows(rows, span, unzipped, 2*span, span)
			toRows(rows[f.lanes:], span, unzipped[span:], 2*span, span)
		}
	}
}

// copyColumns makes a complex row of each line's samples from a column on.
func (f *longFFT) copyColumns(dst, samples []float32, column int) {
	span, line := 2*f.lanes, 0
	if active != portable && column+span <= len(samples) {
		line = min((len(samples)-column-span)/f.width+1, f.height)
		copyRowsSIMD(&dst[0], &samples[column], 4*f.width, line)
	}
	for ; line < f.height; line++ {
		row := dst[line*span:][:span]
		copy(row, zeroExtended(row, samples, line*f.width+column))
	}
}

// transformAcross finishes a group of lines.
func (f *longFFT) transformAcross(group []float32, phases []complex64) {
	if active == portable {
		turnPortable(group, f.turns, phases)
	} else {
		turnSIMD(&group[0], &f.turns[0], &phases[0], f.width)
	}
	f.across.transform(group)
}

var lanesBackwards = [16]int32{15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}

// scatterPower writes the squared moduli of complex row rows[i] to dst[at+i*stride:],
// reversed if the stride is negative.
func scatterPower(dst []float32, at, stride int, src []float32, rows []int32) {
	if active == portable {
		scatterPowerPortable(dst, at, stride, src, rows)
		return
	}
	lanes, last := rowLanes(), at+(len(rows)-1)*stride
	_ = dst[min(at, last) : max(at, last)+lanes]
	scatterPowerSIMD(&dst[at], 4*stride, &src[0], &rows[0], len(rows), &lanesBackwards[16-lanes])
}
