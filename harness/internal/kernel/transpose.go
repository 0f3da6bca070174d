package kernel

// Transpose makes dst[i*dstStride+l] src[l*srcStride+i], for so many lines l of so many values i.
func Transpose(dst []float32, dstStride int, src []float32, srcStride, lines, values int) {
	lanes := rowLanes()
	if lines < lanes || values < 4 {
		for l := range lines {
			for i, x := range src[l*srcStride:][:values] {
				dst[i*dstStride+l] = x
			}
		}
		return
	}
	// What is left over of the lines, or of the values, is done by a block that overlaps the one before.
	for first := 0; first < lines; first += lanes {
		l := min(first, lines-lanes)
		toRows(dst[l:], dstStride, src[l*srcStride:], srcStride, values&^3)
		if i := values - 4; i%4 != 0 {
			toRows(dst[i*dstStride+l:], dstStride, src[l*srcStride+i:], srcStride, 4)
		}
	}
}

// toRows makes lane l of row i src[l*srcStride+i], for a multiple of four rows.
func toRows(dst []float32, dstStride int, src []float32, srcStride, rows int) {
	lanes := rowLanes()
	dst, src = dst[:(rows-1)*dstStride+lanes], src[:(lanes-1)*srcStride+rows]
	if active == portable {
		toRowsPortable(dst, dstStride, src, srcStride, rows)
		return
	}
	toRowsSIMD(&dst[0], 4*dstStride, &src[0], 4*srcStride, rows)
}
