package classifier

import (
	"errors"

	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/hmm"
	"earmark/harness/internal/store/codec"
)

// Mixtures lie in memory as the SIMD kernels want them. Model files hold these forms instead.
func init() {
	codec.RegisterForm(storeMixture, storedMixture.restore)
	codec.RegisterForm(
		func(m hmm.HMM) storedHMM { return storedHMM{m.Markov, m.States} },
		func(s storedHMM) (hmm.HMM, error) { return hmm.HMM{Markov: s.Transitions, States: s.States}, nil })
}

type storedHMM struct {
	Transitions [][]float64        `stored:"transitions"`
	States      []kernel.Gaussians `stored:"states"`
}

// storedMixture has a row for each Gaussian, whose weighted density is 2^(constant - Σ(scale·x + shift)²).
type storedMixture struct {
	Scales    [][]float32 `stored:"scales"`
	Shifts    [][]float32 `stored:"shifts"`
	Constants []float32   `stored:"constants"`
}

func storeMixture(g kernel.Gaussians) (s storedMixture) {
	for n := range g.Len() {
		values := g.Values[n*(2*g.Width+1):]
		scales, shifts := make([]float32, g.Width), make([]float32, g.Width)
		for i := range g.Width {
			scales[i], shifts[i] = values[2*i], values[2*i+1]
		}
		s.Scales = append(s.Scales, scales)
		s.Shifts = append(s.Shifts, shifts)
		s.Constants = append(s.Constants, values[2*g.Width])
	}
	return s
}

func (s storedMixture) restore() (g kernel.Gaussians, err error) {
	count, uneven := len(s.Constants), errors.New("its scales, shifts and constants do not match")
	if count == 0 || len(s.Scales) != count || len(s.Shifts) != count {
		return g, uneven
	}
	g.Width = len(s.Scales[0])
	g.Values = make([]float32, 0, count*(2*g.Width+1))
	for n, constant := range s.Constants {
		if len(s.Scales[n]) != g.Width || len(s.Shifts[n]) != g.Width {
			return g, uneven
		}
		for i, scale := range s.Scales[n] {
			g.Values = append(g.Values, scale, s.Shifts[n][i])
		}
		g.Values = append(g.Values, constant)
	}
	return g, nil
}
