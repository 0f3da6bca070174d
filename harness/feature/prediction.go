package feature

import (
	"math"

	"github.com/tphakala/simd/f64"
)

// Prediction is the settings of cepstra from linear prediction, as HTK computes them.
type Prediction struct {
	Framing
	Order   int    `key:"order" default:"12" min:"1" max:"100" help:"How many coefficients the linear predictor has."`
	Cepstra int    `key:"cepstra" default:"12" min:"1" max:"100" help:"How many cepstral coefficients to keep, from c1 on."`
	Lifter  int    `key:"lifter" default:"22" min:"0" max:"1000" help:"As for htk."`
	Energy  string `key:"energy" default:"normalised" oneof:"none log normalised" help:"As for htk."`
	Dynamics
}

// frontEnd returns the preset htk with these settings, for the stages that the two have in common.
func (p *Prediction) frontEnd() *FrontEnd {
	f := HTK()
	f.Framing, f.Cepstra, f.Lifter, f.Energy, f.Dynamics = p.Framing, p.Cepstra, p.Lifter, p.Energy, p.Dynamics
	return f
}

// Traits returns the preset's traits.
func (p *Prediction) Traits() Traits { return Traits{Frame: p.Frame, Names: p.frontEnd().names} }

// features returns the cepstra and all that follows from them. The autocorrelation has a column for each lag.
func (p *Prediction) features(f *FrontEnd, autocorrelation, energies []float32) Matrix {
	const run = 128 // frames are solved together, one in each SIMD lane
	m := NewMatrix(len(energies), f.width())
	work := make([]float64, (2*p.Order+p.Cepstra+4)*min(run, m.Frames))
	for first := 0; first < m.Frames; first += run {
		clear(work)
		frames, rest := min(run, m.Frames-first), work
		rows := func(count int) [][]float64 {
			cut := make([][]float64, count)
			for i := range cut {
				cut[i], rest = rest[:frames], rest[frames:]
			}
			return cut
		}
		lags, predictor, cepstra, spare := rows(p.Order+1), rows(p.Order), rows(p.Cepstra), rows(3)
		for lag, row := range lags {
			for frame, value := range autocorrelation[lag*m.Frames+first:][:frames] {
				row[frame] = float64(value)
			}
		}
		levinson(predictor, lags, spare[0], spare[1], spare[2])
		weightedCepstra(cepstra, predictor)
		for i, row := range cepstra {
			column, gain := m.Column(i)[first:], f.liftering(i+1)/float64(i+1)
			for frame, value := range row {
				column[frame] = float32(gain * value)
			}
		}
	}
	f.fillEnergy(m, energies)
	return p.complete(m, energies, false)
}

// levinson finds the predictor a, with x[t] close to the sum of a[k] x[t-k-1], from the autocorrelation r.
// Each row has one value for each frame.
func levinson(a, r [][]float64, residual, sum, previous []float64) {
	copy(residual, r[0])
	for n, reflection := range a {
		clear(sum)
		for k := range n {
			f64.MulAdd(sum, a[k], r[n-k])
		}
		for frame, left := range residual {
			// Where nothing is left to predict, as in digital silence, the predictor stays as it is.
			if k := (r[n+1][frame] - sum[frame]) / left; math.Abs(k) < 1 {
				reflection[frame], residual[frame] = k, left*(1-k*k)
			} else {
				residual[frame] = 0
			}
		}
		f64.Neg(sum, reflection)
		for low, high := 0, n-1; low <= high; low, high = low+1, high-1 {
			copy(previous, a[low])
			f64.MulAdd(a[low], sum, a[high])
			if low < high {
				f64.MulAdd(a[high], sum, previous)
			}
		}
	}
}

// weightedCepstra adds n times cepstrum n of a predictor to row n-1.
func weightedCepstra(rows, a [][]float64) {
	for n, row := range rows {
		if n < len(a) {
			f64.Scale(row, a[n], float64(n+1))
		}
		for k := range min(n, len(a)) {
			f64.MulAdd(row, a[k], rows[n-1-k])
		}
	}
}
