package feature

import (
	"math"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

func init() {
	plp := setting.New[PLP]()
	plp.Preemphasis, plp.Deltas = 0.97, 2
	Register("plp", "HTK's PLP_E_D_A: cepstra of a linear predictor of the loudness in mel bands.", plp)
}

// PLP is the preset plp: perceptual linear prediction (Hermansky 1990), in HTK's form.
type PLP struct {
	Prediction
	Filters int     `key:"filters" default:"26" min:"2" max:"1024" help:"How many mel filters."`
	Low     float64 `key:"low" min:"0" max:"1e6" unit:"Hz" help:"Where the first filter begins."`
	High    float64 `key:"high" min:"0" max:"1e6" unit:"Hz" help:"Where the last filter ends. With 0, at half the sample rate."`
}

// loudnessExponent is HTK's COMPRESSFACT.
const loudnessExponent = 0.33

// Check refuses the settings that suit no sample rate.
func (p *PLP) Check() error {
	if p.Order > p.Filters {
		return setting.Errorf("order", "%d filters allow at most that order; lower order or raise filters", p.Filters)
	}
	if err := p.checkFrames(); err != nil {
		return err
	}
	return p.filterBank().Check()
}

func (p *PLP) filterBank() *FrontEnd {
	f := p.frontEnd()
	f.Spectrum, f.Filters, f.Low, f.High, f.Cepstra = "power", p.Filters, p.Low, p.High, 0
	return f
}

// ForRate implements [Preset].
func (p *PLP) ForRate(rate int) (Extractor, error) { return extractorOf(p, rate) }

func (p *PLP) stages(rate int) (stages, error) {
	if err := p.Check(); err != nil {
		return stages{}, err
	}
	s, err := p.filterBank().stages(rate)
	if err != nil {
		return s, err
	}
	f, weights := p.frontEnd(), p.lagWeights(p.filterBank().centres(rate))
	s.preset, s.width = p, f.width()
	s.finish = func(bands Matrix) Matrix {
		loudness := bands.Data[:p.Filters*bands.Frames]
		flooredPower(loudness, float32(f.Floor/(f.FullScale*f.FullScale)), loudnessExponent)
		lags := memory.Borrow((p.Order + 1) * bands.Frames)
		defer lags.Return()
		kernel.Mix(lags.Values, loudness, bands.Frames, weights, p.Filters)
		return p.features(f, lags.Values, bands.Column(p.Filters))
	}
	return s, nil
}

// lagWeights returns a row for each lag of the autocorrelation. It weighs the compressed outputs of the filters
// by the ear's sensitivity. The first and the last also stand for the two ends of the spectrum.
func (p *PLP) lagWeights(centres []float64) (weights []float32) {
	for _, row := range inverseCosines(p.Order+1, 2*(p.Filters+1)) {
		row[1] += row[0]
		row[p.Filters] += row[p.Filters+1]
		for j, hz := range centres {
			q := hz * hz
			rise := q / (q + 1.6e5)
			sensitivity := rise * rise * (q + 1.44e6) / (q + 9.61e6)
			weights = append(weights, float32(row[j+1]*math.Pow(sensitivity, loudnessExponent)))
		}
	}
	return weights
}

// Top implements [BandLimited].
func (p *PLP) Top() float64 { return p.High }

func (p *PLP) htkKind() uint16 { return p.frontEnd().qualified(htkPLP) }

// Describe implements [setting.Describer].
func (p *PLP) Describe() []string {
	return p.frontEnd().describe("The features were {cepstra:cepstral coefficient} from perceptual linear prediction "+
		"of order {order} on {filters} mel filters", " from {low} Hz", " up to {high} Hz")
}
