package kernel

import (
	"math"
	"slices"
)

// sieveFrames is the number of frames that a [Sieve] takes at once.
const sieveFrames = 128

// Cells is the number of intervals into which a [Sieve] cuts each dimension.
const Cells = 16

// Edges are where one dimension's cells meet, in rising order. The outer cells have no end.
type Edges [Cells - 1]float32

// boundStep is one step of a bound, as a power of 2: the sum of the tables is divided by this.
const boundStep = 4

// Sieve holds the Gaussians of some mixtures so that most can be dismissed at a frame without computing their
// density. For each Gaussian and dimension, a table holds the least (ax+b)² of every cell. Their sum over a
// frame's cells bounds the density from above, and one instruction looks up a table for 32 frames or more.
// It needs [HasAssembly].
type Sieve struct {
	width, mixtures int
	peak            float32 // the greatest constant

	// For each Gaussian. The kernel takes two at a time, so the last two lists are padded to an even count.
	owners    []uint8   // its mixture
	constants []float32 // c, as in [Gaussians]
	rows      []float32 // for each eight of SieveColumns: eight of a, then eight of b
	offsets   []uint8   // by how many steps its constant is below the peak
	tables    []table   // for each of SieveColumns; those of a pair of Gaussians alternate
}

type table [Cells]uint8

// SieveColumns pads a width so that a [Sieve] can take it in quarters and in whole vectors.
func SieveColumns(width int) int { return roundUp(width, 8) }

// NewSieve takes up to 256 mixtures, and the edges of each dimension.
func NewSieve(mixtures []Gaussians, edges []Edges) *Sieve {
	s := &Sieve{width: len(edges), mixtures: len(mixtures)}
	var gaussians [][]float32
	for i, mixture := range mixtures {
		var previous []float32
		for values := range slices.Chunk(mixture.Values, 2*s.width+1) {
			pairs, constant := values[:2*s.width], values[2*s.width]
			// Splitting a Gaussian that sits on one frame gives two equal ones, whose sum is one of both weights.
			if slices.Equal(pairs, previous) {
				last := &s.constants[len(s.constants)-1]
				*last += float32(math.Log2(1 + math.Exp2(float64(constant-*last))))
				continue
			}
			gaussians, previous = append(gaussians, pairs), pairs
			s.owners, s.constants = append(s.owners, uint8(i)), append(s.constants, constant)
		}
	}
	columns, even := SieveColumns(s.width), roundUp(len(gaussians), 2)
	s.peak, s.rows = slices.Max(s.constants), make([]float32, 2*columns*len(gaussians))
	s.offsets, s.tables = slices.Repeat([]uint8{math.MaxUint8}, even), make([]table, even*columns)
	for g, values := range gaussians {
		s.offsets[g] = uint8(min((s.peak-s.constants[g])/boundStep, math.MaxUint8))
		row, tables := s.rows[2*columns*g:], s.tables[g/2*2*columns+g%2:]
		for d := range s.width {
			a, b := values[2*d], values[2*d+1]
			row[d/8*16+d%8], row[d/8*16+8+d%8] = a, b
			tables[2*d].fill(a, b, &edges[d])
		}
	}
	return s
}

// mostInTable lets the kernel add two entries without overflow.
const mostInTable = 127

// fill gives each cell the square at its edge that is nearer to the mean, rounded down. The mean's own cell stays 0.
// Branches would be mispredicted, so it uses the floats' bits: their sign, and their order where they are positive.
func (t *table) fill(a, b float32, edges *Edges) {
	for i, edge := range edges {
		z := a*edge + b
		belowMean := int(math.Float32bits(z) >> 31)
		t[i+1-belowMean] = uint8(math.Float32frombits(min(math.Float32bits(z*z), math.Float32bits(mostInTable))))
	}
}
