package feature

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/kernel"
)

// HTK's normalised energy falls by energyScale for each neper, down to silenceFloor dB.
const (
	energyScale  = 0.1
	silenceFloor = 50
)

// leastEnergy keeps the logarithm of digital silence finite.
const leastEnergy = 1e-30

// cosines returns the rows of the liftered, orthonormal DCT-II, from c0 on.
func (f *FrontEnd) cosines() []float32 {
	var rows []float32
	n := float64(f.Filters)
	for i := range f.Cepstra + 1 {
		gain := math.Sqrt(2 / n)
		if i == 0 && !f.HTKCompatible {
			gain /= math.Sqrt2
		}
		gain *= f.liftering(i)
		for j := range f.Filters {
			rows = append(rows, float32(gain*math.Cos(math.Pi*float64(i)*(float64(j)+0.5)/n)))
		}
	}
	return rows
}

// liftering is the factor of cepstrum i.
func (f *FrontEnd) liftering(i int) float64 {
	if f.Lifter == 0 {
		return 1
	}
	lifter := float64(f.Lifter)
	return 1 + lifter/2*math.Sin(math.Pi*float64(i)/lifter)
}

// logBands takes the logarithm of the filters' outputs, in place.
func (f *finisher) logBands(bands Matrix) {
	exponent := 2.0 // of the samples, in a filter's output
	if f.Spectrum == "magnitude" {
		exponent = 1
	}
	if f.FullScale != 1 {
		f32.Scale(bands.Data, bands.Data, float32(math.Pow(f.FullScale, exponent)))
	}
	floor := float32(f.Floor)
	if f.DynamicRange != 0 {
		floor = max(floor, f32.Max(bands.Data)*fromDecibels(-f.DynamicRange*exponent/2))
	}
	if f.Log == "cube-root" {
		flooredPower(bands.Data, floor, 1.0/3)
		return
	}
	f.log(bands.Data, floor, exponent)
	if f.SubtractLevel {
		level := make([]float32, bands.Frames)
		equalWeights := slices.Repeat([]float32{1 / float32(bands.Width)}, bands.Width)
		kernel.Mix(level, bands.Data, bands.Frames, equalWeights, bands.Width)
		for j := range bands.Width {
			f32.Sub(bands.Column(j), bands.Column(j), level)
		}
	}
}

func (f *FrontEnd) log(values []float32, floor float32, exponent float64) {
	flooredLog(values, values, floor)
	if f.Log == "decibels" {
		f32.Scale(values, values, float32(20/exponent/math.Ln10))
	}
}

func flooredLog(dst, values []float32, floor float32) {
	f32.Clamp(dst, values, floor, float32(math.Inf(1)))
	f32.Log(dst, dst)
}

func flooredPower(values []float32, floor, exponent float32) {
	f32.Clamp(values, values, floor, float32(math.Inf(1)))
	f32.PowInPlace(values, exponent)
}

// fillShapes writes the cepstra, or else the bands.
func (f *finisher) fillShapes(m, logs Matrix) {
	first, last := f.columns()
	if f.Cepstra == 0 {
		copy(m.Data[first*m.Frames:], logs.Data)
	} else {
		kernel.Mix(m.Data[first*m.Frames:], logs.Data, m.Frames, f.dct[f.Filters:], f.Filters)
	}
	if f.Energy == "c0" {
		kernel.Mix(m.Column(last), logs.Data, m.Frames, f.dct[:f.Filters], f.Filters)
	}
}

func (f *FrontEnd) fillEnergy(m Matrix, energies []float32) {
	switch _, last := f.columns(); f.Energy {
	case "log":
		f32.Scale(m.Column(last), energies, float32(f.FullScale*f.FullScale))
		f.log(m.Column(last), float32(f.Floor), 2)
	case "normalised":
		e := m.Column(last)
		flooredLog(e, energies, max(f32.Max(energies)*fromDecibels(-silenceFloor), leastEnergy))
		f32.AddScalar(e, e, -f32.Max(e))
		f32.Affine(e, e, energyScale, 1)
	}
}
