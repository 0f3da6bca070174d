package kernel

import (
	"encoding/binary"
	"errors"
	"math"
)

// Tile is the number of frames that the Gaussian kernels take at once.
const Tile = 32

// Lanes holds one value for each frame of a tile.
type Lanes [Tile]float32

// LeastLogLikelihood stands in for anything lower, so that sums stay finite.
const LeastLogLikelihood = -1e30

// Gaussians is a mixture of diagonal Gaussians, ready for scoring on any path. Values
// holds for each a pair a, b for every dimension and then a constant c, such that its
// weighted density is 2^(c - Σ(ax+b)²). Unlike a polynomial in x, this form keeps its
// precision when a variance is small.
type Gaussians struct {
	Width  int
	Values []float32
}

// Len returns the number of Gaussians.
func (g Gaussians) Len() int { return len(g.Values) / (2*g.Width + 1) }

// UnmarshalBinary reads a mixture of a model file of format 1: Width as a uint32 and then Values, all little-endian.
func (g *Gaussians) UnmarshalBinary(data []byte) error {
	words := make([]float32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, words); err != nil || len(words) < 2 {
		return errors.New("a Gaussian mixture is empty")
	}
	g.Width, g.Values = int(binary.LittleEndian.Uint32(data)), words[1:]
	if len(g.Values)%(2*g.Width+1) != 0 {
		return errors.New("a Gaussian mixture is cut short")
	}
	return nil
}

// Append adds a Gaussian. Its weight and variances are positive.
func (g *Gaussians) Append(weight float64, means, variances []float32) {
	logDeterminant, product := 0.0, 1.0
	for i, variance := range variances {
		a := float32(math.Sqrt(float64(math.Log2E / 2 / variance)))
		g.Values = append(g.Values, a, -a*means[i])
		// Logarithms are slow, so take one only before the product leaves its range.
		product *= 2 * math.Pi * float64(variance)
		if product < 1e-200 || product > 1e200 {
			logDeterminant, product = logDeterminant+math.Log(product), 1
		}
	}
	g.Values = append(g.Values, float32(math.Log2E*(math.Log(weight/math.Sqrt(product))-logDeterminant/2)))
}

// Score computes the log-likelihood of the first frames of a tile, which has [Tile] values for each
// dimension, under the listed Gaussians, of which there is at least one. The posterior of Gaussian
// list[i] is shares[i] / total. The results for the remaining frames are undefined.
func (g Gaussians) Score(logLikelihood, total *Lanes, shares []Lanes, tile []float32, frames int, list []int32) {
	checkList(list, g.Len())
	_, _, _ = shares[len(list)-1], tile[g.Width*Tile-1], total[frames-1] // the assembly checks no bounds
	for t := range logLikelihood {
		logLikelihood[t] = LeastLogLikelihood
	}
	if active == portable {
		g.densitiesPortable(shares, logLikelihood, tile, frames, list)
		exponentiatePortable(shares[:len(list)], logLikelihood, total, frames)
		return
	}
	densitiesSIMD(&shares[0][0], &logLikelihood[0], &tile[0], frames, g.Width, &g.Values[0], &list[0], len(list))
	exponentiateSIMD(&shares[0][0], &logLikelihood[0], &total[0], frames, len(list))
}

func checkList(list []int32, count int) {
	for _, index := range list {
		if uint(index) >= uint(count) {
			panic("kernel: a listed Gaussian or frame does not exist")
		}
	}
}

// Stride returns the length of a row of so many columns, padded to whole vectors.
func Stride(columns int) int { return (columns + 15) &^ 15 }

// Moments holds weighted sums of frames. Each Gaussian's centre is subtracted first, so that
// float32 loses little. Every row has the length that [Stride] gives.
type Moments struct {
	Columns int
	Centres []float32 // a row for each Gaussian
	Sums    []float32 // two rows for each: Σ p (x-centre) and Σ p (x-centre)²
}

// Accumulate adds the rows of a whole tile, one for each frame, to the listed Gaussians.
// For list[i], frame t has the weight p = shares[i][t] * scale[t]. It is skipped unless
// p > least. Bit t of masks[i] is set if it was added.
func (m Moments) Accumulate(masks []uint32, rows []float32, shares []Lanes, scale *Lanes, least float32, list []int32) {
	stride := Stride(m.Columns)
	checkList(list, min(len(m.Centres), len(m.Sums)/2)/stride)
	_, _, _ = masks[len(list)-1], shares[len(list)-1], rows[Tile*stride-1] // the assembly checks no bounds
	if active == portable {
		m.accumulatePortable(masks, rows, shares, scale, least, list)
		return
	}
	accumulateSIMD(&m.Sums[0], &m.Centres[0], &rows[0], m.Columns, stride,
		&shares[0][0], &scale[0], least, &list[0], &masks[0], len(list))
}
