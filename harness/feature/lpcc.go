package feature

import (
	"math"

	"github.com/tphakala/simd/f64"

	"earmark/harness/internal/base/memory"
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

// The autocorrelation is the inverse transform of the power spectrum. A predictor magnifies its rounding
// errors, so it is summed in float64, and kept in two columns: as float32, and what that leaves out.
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
	f, bins, cosines := l.frontEnd(), frames.fft/2+1, inverseCosines(l.Order+1, frames.fft)
	s := stages{preset: l, dynamics: l.Dynamics, width: f.width(), frames: frames, columns: 2 * len(cosines)}
	s.measure = func(dst []float32, stride int, b *batch) {
		buffer := memory.Borrow(2 * (bins + len(cosines)))
		defer buffer.Return()
		work := memory.View[float64](memory.Bytes(buffer.Values))
		power, lags := work[:bins], work[bins:]
		for lane := range b.lanes {
			for bin := range power {
				power[bin] = float64(b.power[bin*b.lanes+lane])
			}
			f64.DotProductBatch(lags, cosines, power)
			for lag, value := range lags {
				dst[2*lag*stride+lane] = float32(value)
				dst[(2*lag+1)*stride+lane] = float32(value - float64(float32(value)))
			}
		}
	}
	s.finish = func(measured Matrix) Matrix {
		return l.features(f, measured.Column(s.columns), func(dst []float64, lag, first int) {
			rounded, rest := measured.Column(2 * lag)[first:], measured.Column(2*lag + 1)[first:]
			for i := range dst {
				dst[i] = float64(rounded[i]) + float64(rest[i])
			}
		})
	}
	return s, nil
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
