package press

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// look is all that tells one sound of a phrase from another: its timbre, click, power and rise.
type look [len(timbre{}) + 3]float64

func (p *passage) look(i int) (l look) {
	own := &p.impacts[i]
	n := copy(l[:], own.timbre[:])
	l[n], l[n+1], l[n+2] = own.click-p.level, own.power-own.click, own.rise
	return l
}

// voice describes some kinds of sound, such as the presses of a phrase. Each kind has its mean look, and all vary
// about it in the same way.
type voice struct {
	whitening [len(look{})]look // a lower triangle, which makes that variation 1 in every direction
	means     []look            // whitened
	rates     []float64         // how many of each kind a take has
}

// learnVoice is given the looks of each kind, from some takes.
func learnVoice(kinds [][]look, takes int) voice {
	const size = len(look{})
	const leastVariance = 0.5          // dB squared
	const priorVariance, weight = 9, 8 // which matter where there are few takes

	v := voice{means: make([]look, len(kinds))}
	scatter, count := mat.NewSymDense(size, nil), float64(weight)
	for kind, looks := range kinds {
		v.rates = append(v.rates, float64(len(looks))/float64(takes))
		count += float64(max(0, len(looks)-1))
		for _, l := range looks {
			for i := range l {
				v.means[kind][i] += l[i] / float64(len(looks))
			}
		}
		for _, l := range looks {
			for i := range l {
				l[i] -= v.means[kind][i]
			}
			scatter.SymRankOne(scatter, 1, mat.NewVecDense(size, l[:]))
		}
	}
	for i := range size {
		scatter.SetSym(i, i, scatter.At(i, i)+weight*priorVariance+count*leastVariance)
	}
	scatter.ScaleSym(1/count, scatter)

	var factors mat.Cholesky
	var lower mat.TriDense
	factors.Factorize(scatter) // cannot fail with that diagonal, and neither can the inverse
	factors.LTo(&lower)
	_ = lower.InverseTri(&lower)
	for i := range v.whitening {
		mat.Row(v.whitening[i][:], i, &lower)
	}
	for kind := range v.means {
		v.means[kind] = v.whiten(&v.means[kind])
	}
	return v
}

func (v *voice) whiten(l *look) (white look) {
	for i := range white {
		for j, weight := range v.whitening[i][:i+1] {
			white[i] += weight * l[j]
		}
	}
	return white
}

// densities sets the density of a look for each kind, times a constant that all voices share.
func (v *voice) densities(into []float64, l *look) {
	white, volume := v.whiten(l), 1.0
	for i := range white {
		volume *= v.whitening[i][i]
	}
	for kind := range v.means {
		square := 0.0
		for i, mean := range &v.means[kind] {
			square += (white[i] - mean) * (white[i] - mean)
		}
		into[kind] = volume * math.Exp(ofDistance(square, len(white)))
	}
}
