package kernel_test

import (
	"slices"
	"testing"

	"earmark/harness/internal/kernel"
	"earmark/harness/internal/kernel/kerneltest"
)

func TestTransposeMovesEveryValueAndTouchesNoOther(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for lines := 1; lines <= 35; lines++ {
			for values := 1; values <= 13; values++ {
				srcStride, dstStride := values+3, lines+2
				src := make([]float32, lines*srcStride)
				got, want := make([]float32, values*dstStride), make([]float32, values*dstStride)
				for l := range lines {
					for i := range values {
						src[l*srcStride+i] = float32(1 + 100*l + i)
						want[i*dstStride+l] = float32(1 + 100*l + i)
					}
				}
				kernel.Transpose(got, dstStride, src, srcStride, lines, values)
				if !slices.Equal(got, want) {
					t.Fatalf("%d lines of %d values: got %v, want %v", lines, values, got, want)
				}
			}
		}
	})
}
