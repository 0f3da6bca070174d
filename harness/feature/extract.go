package feature

import (
	"cmp"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// bandSource is the costly half of a front end. For each of lengths it calls use with the filters'
// outputs and, in one more column, the frames' energies. That matrix is valid only during the call.
type bandSource func(samples []float32, lengths []int, use func(i int, bands Matrix))

// ForRate implements [Preset]. A cut that holds only zeros gives no frames.
func (f *FrontEnd) ForRate(rate int) (Extractor, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	source, err := f.bandSource(rate)
	if err != nil {
		return nil, err
	}
	finisher := finisher{*f, f.cosines()}
	return func(samples []float32, lengths []int) []Matrix {
		features := slices.Repeat([]Matrix{{Width: finisher.width()}}, len(lengths))
		sound := slices.IndexFunc(samples, func(x float32) bool { return x != 0 })
		if sound < 0 || len(lengths) == 0 {
			return features
		}
		source(samples, lengths, func(i int, bands Matrix) {
			if lengths[i] > sound && bands.Frames > 0 {
				features[i] = finisher.finish(bands)
			}
		})
		return features
	}, nil
}

func (f *FrontEnd) bandSource(rate int) (bandSource, error) {
	bank, err := f.bank(rate)
	if err != nil {
		return nil, err
	}
	if f.Frame.whole() {
		return (&wholeSignal{settings: *f, bank: bank}).bands, nil
	}
	framer, err := f.framer(rate, bank)
	return framer.bands, err
}

// statics counts a frame's values without their deltas.
func (f *FrontEnd) statics() int {
	if f.Energy == "none" {
		return f.shapes()
	}
	return f.shapes() + 1
}

// shapes counts the cepstra or log bands.
func (f *FrontEnd) shapes() int { return cmp.Or(f.Cepstra, f.Filters) }

func (f *FrontEnd) width() int { return f.statics() * (1 + f.Deltas) }

func (f *FrontEnd) usesEnergy() bool { return f.Energy == "log" || f.Energy == "normalised" }

// columns returns where the first cepstrum or band stands, and where the energy or c0 does.
func (f *FrontEnd) columns() (shapes, energy int) {
	if f.Energy == "none" || f.HTKCompatible {
		return 0, f.shapes()
	}
	return 1, 0
}

// finisher is the cheap half of a front end, which is redone for each length.
type finisher struct {
	FrontEnd
	dct []float32
}

// finish overwrites the bands.
func (f *finisher) finish(bands Matrix) Matrix {
	if f.Average {
		bands = Settings{Pool: "mean"}.Pooled(bands)
	}
	energies := bands.Column(f.Filters)
	logs := Matrix{Frames: bands.Frames, Width: f.Filters, Data: bands.Data[:bands.Frames*f.Filters]}
	f.logBands(logs)

	m := NewMatrix(bands.Frames, f.width())
	f.fillStatics(m, logs, energies)
	f.fillDeltas(m)
	if f.DropQuiet != 0 {
		m = keepLoud(m, energies, f32.Max(energies)*fromDecibels(-f.DropQuiet))
	}
	if f.Normalise != "none" {
		normalise(m, f.Normalise == "mean-sd")
	}
	// Only samples that are millions of times beyond full scale overflow.
	if notFinite(f32.Sum(m.Data)) {
		return Matrix{Width: m.Width}
	}
	return m
}

func fromDecibels(decibels float64) float32 { return float32(math.Pow(10, decibels/10)) }
