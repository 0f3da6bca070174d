package feature

import (
	"math"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

func init() {
	lpcc := setting.New[LPCC]()
	lpcc.Preemphasis, lpcc.Deltas = 0.97, 2
	Register("lpcc", "HTK's LPCEPSTRA_E_D_A: cepstra of a linear predictor of each frame's samples.", lpcc)
}

// LPCC is the preset lpcc.
type LPCC struct{ Prediction }

// Check refuses the settings that suit no sample rate.
func (l *LPCC) Check() error { return l.checkFrames() }

// ForRate implements [Preset].
func (l *LPCC) ForRate(rate int) (Extractor, error) { return extractorOf(l, rate) }

// The autocorrelation is the inverse transform of the power spectrum, so each lag is a filter of cosines.
func (l *LPCC) stages(rate int) (stages, error) {
	if err := l.Check(); err != nil {
		return stages{}, err
	}
	frames, err := l.at(rate, l.Order) // with fewer zeros, the lags would wrap around
	if err != nil {
		return stages{}, err
	}
	if l.Order >= frames.frame {
		return stages{}, setting.Errorf("order", "%d is not below the %d samples of a frame at %d Hz; "+
			"lower it, or lengthen frame", l.Order, frames.frame, rate)
	}
	var cosines []kernel.Filter
	for _, row := range inverseCosines(l.Order+1, frames.fft) {
		cosines = append(cosines, kernel.Filter{Weights: slice.Convert[float32](row)})
	}
	f, analyser := l.frontEnd(), kernel.NewAnalyser(frames.framing(), cosines)
	return stages{
		preset: l, dynamics: l.Dynamics, width: f.width(), frames: frames, columns: len(cosines),
		measure: func(dst []float32, stride int, b *batch) { analyser.Filter(dst, stride, b.power) },
		finish:  func(lags Matrix) Matrix { return l.features(f, lags.Data, lags.Column(len(cosines))) },
	}, nil
}

// inverseCosines returns the first rows of the inverse DFT of an even spectrum, of which one half is given.
func inverseCosines(count, size int) [][]float64 {
	rows := make([][]float64, count)
	for lag := range rows {
		row := make([]float64, size/2+1)
		for bin := range row {
			row[bin] = 2 * math.Cos(2*math.Pi*float64(lag*bin)/float64(size)) / float64(size)
		}
		row[0] /= 2
		row[size/2] /= 2
		rows[lag] = row
	}
	return rows
}

func (l *LPCC) htkKind() uint16 { return l.frontEnd().qualified(htkLPCC) }

// Describe implements [setting.Describer].
func (l *LPCC) Describe() []string {
	return l.frontEnd().describe("The features were {cepstra:cepstral coefficient} " +
		"of a linear predictor of order {order}")
}
