package feature

import (
	"cmp"
	"math"

	"earmark/harness/internal/kernel"
)

// ForRate implements [Preset]. A cut that holds only zeros gives no frames.
func (f *FrontEnd) ForRate(rate int) (Extractor, error) { return extractorOf(f, rate) }

func (f *FrontEnd) stages(rate int) (stages, error) {
	if err := f.Check(); err != nil {
		return stages{}, err
	}
	b, err := f.bank(rate)
	if err != nil {
		return stages{}, err
	}
	finisher := finisher{*f, f.cosines()}
	s := stages{preset: f, dynamics: f.Dynamics, width: f.width(), averaged: f.oneVector(), finish: finisher.finish}
	if f.Frame.whole() {
		s.whole = &wholeSignal{settings: *f, bank: b}
		return s, nil
	}
	if s.frames, err = f.at(rate, 0); err != nil {
		return s, err
	}
	if b.emptyFilters(s.frames.fft) > 0 {
		return s, emptyFiltersError(b, s.frames.fft, rate)
	}
	analyser, magnitude := kernel.NewAnalyser(s.frames.framing(), b.filters(s.frames.fft)), f.Spectrum == "magnitude"
	s.columns = f.Filters
	s.measure = func(dst []float32, stride int, b *batch) {
		spectra := b.power
		if magnitude {
			spectra = b.magnitudes()
		}
		analyser.Filter(dst, stride, spectra)
	}
	return s, nil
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
	f.fillShapes(m, logs)
	f.fillEnergy(m, energies)
	return f.complete(m, energies, f.DeltaAxis == "coefficients" || f.oneVector())
}

func fromDecibels(decibels float64) float32 { return float32(math.Pow(10, decibels/10)) }
