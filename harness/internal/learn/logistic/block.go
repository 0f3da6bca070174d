package logistic

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

// blockSize is how many vectors are worked on at once, so that their logits stay in the cache.
const blockSize = 256

// fixedClass is the class of a vector whose own weights are not being fitted.
const fixedClass = -1

// block holds some of the training vectors, each with a last value of 1 for the bias.
type block struct {
	vectors  kernel.Tiles
	features kernel.Tiles // the transpose of vectors
	classes  []int
	fixed    []float32 // for each vector, one logit that stands for all fixed classes; nil without any
}

func newBlocks(vectors [][]float32, classes []int) []block {
	var blocks []block
	for first := 0; first < len(vectors); first += blockSize {
		end := min(first+blockSize, len(vectors))
		var rows [][]float32
		for _, vector := range vectors[first:end] {
			rows = append(rows, append(slices.Clip(vector), 1))
		}
		b := block{vectors: kernel.NewTiles(rows), classes: classes[first:end]}
		columns := make([][]float32, b.vectors.Width)
		for j := range columns {
			columns[j] = make([]float32, b.vectors.Len())
			for i, row := range rows {
				columns[j][i] = row[j]
			}
		}
		b.features = kernel.NewTiles(columns)
		blocks = append(blocks, b)
	}
	return blocks
}

// settled returns the block with all its classes fixed at those weights.
func (b block) settled(weights [][]float64) block {
	n := b.vectors.Len()
	logits := make([]float32, len(weights)*n)
	b.vectors.Products(logits, slice.Convert[float32](slices.Concat(weights...)))
	b.fixed = make([]float32, n)
	for i, total := range softmax(logits, n) {
		b.fixed[i] = float32(total)
	}
	b.classes = slices.Repeat([]int{fixedClass}, len(b.classes))
	return b
}

// loss returns the sum of the vectors' negative log-probabilities, and adds its gradient.
func (b block) loss(gradient, weights []float32) float64 {
	n, width := b.vectors.Len(), b.vectors.Width
	classes, stride := len(weights)/width, b.features.Len()
	work := memory.Borrow((classes+1)*n + classes*stride)
	defer work.Return()
	logits, sums := work.Values[:classes*n], work.Values[(classes+1)*n:]
	b.vectors.Products(logits, weights)

	var loss float64
	for i, class := range b.classes {
		if class == fixedClass {
			loss -= float64(b.fixed[i])
		} else {
			loss -= float64(logits[class*n+i])
		}
	}
	totals := softmax(append(logits, b.fixed...), n) // work has room for this row
	// The gradient of a logit is its probability, less 1 for the right class.
	slopes := logits
	for i, class := range b.classes {
		loss += totals[i]
		if class != fixedClass {
			slopes[class*n+i]--
		}
	}
	b.features.Products(sums, slopes)
	for class := range classes {
		f32.AccumulateAdd(gradient, sums[class*stride:][:width], class*width)
	}
	return loss
}

// softmax turns a row of n logits for each class into probabilities. It returns the logarithm of
// each column's sum of exponentials.
func softmax(logits []float32, n int) []float64 {
	tops, sums := slices.Clone(logits[:n]), make([]float32, n)
	for row := range slices.Chunk(logits, n) {
		for i, logit := range row {
			if logit > tops[i] {
				tops[i] = logit
			}
		}
	}
	for row := range slices.Chunk(logits, n) {
		f32.Sub(row, row, tops)
		f32.Clamp(row, row, -40, 0) // well clear of denormal numbers
		f32.ExpInPlace(row)
		f32.Add(sums, sums, row)
	}
	for row := range slices.Chunk(logits, n) {
		f32.Div(row, row, sums)
	}
	totals := make([]float64, n)
	for i, sum := range sums {
		totals[i] = float64(tops[i]) + math.Log(float64(sum))
	}
	return totals
}
