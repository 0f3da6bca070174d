package kernel

import "github.com/tphakala/simd/f32"

//go:generate go run -C generate . mix

// Mix makes column i of dst the sum of src's columns, weighted by rows[i], none of which
// is empty. The columns are frames long and follow each other; dst and src do not overlap.
func Mix(dst, src []float32, frames int, rows [][]float32) {
	stretch := 4 * rowLanes() // frames whose columns stay in the cache together
	assembly := active != portable && frames >= stretch
	stretch = min(stretch, frames)
	for next := 0; next < frames; next += stretch {
		from := min(next, frames-stretch) // the last stretch overlaps the one before
		for i, row := range rows {
			sums, columns := dst[i*frames+from:][:stretch], src[from:len(row)*frames]
			if assembly {
				mixSIMD(&sums[0], &columns[0], 4*frames, &row[0], len(row))
				continue
			}
			clear(sums)
			for j, weight := range row {
				f32.AddScaled(sums, weight, columns[j*frames:])
			}
		}
	}
}
