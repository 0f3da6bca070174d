package press

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/internal/base/slice"
)

// look is all that tells one sound of a phrase from another: its timbre, click, power and rise.
type look [len(timbre{}) + 3]float64

func (p *passage) look(i int) (l look) {
	own := &p.impacts[i]
	n := copy(l[:], own.timbre[:])
	l[n], l[n+1], l[n+2] = own.click-p.level, own.power-own.click, own.rise
	return l
}

// variants is how many looks one kind of sound may have, as when people strike a key in different ways.
const variants = 4

// voice describes some kinds of sound, such as the presses of a phrase. Each variant of each kind has its mean look,
// and all vary about it in the same way.
type voice struct {
	whitening [len(look{})]look // a lower triangle, which makes that variation 1 in every direction
	means     []look            // whitened; the variants of a kind stand together
	rates     []float64         // how many of each a take has
}

// learnVoice is given the looks of each kind, from some takes.
func learnVoice(kinds [][]look, takes int) voice {
	var groups [][]look
	for _, looks := range kinds {
		groups = append(groups, cluster(looks)...)
	}
	const size = len(look{})
	const leastVariance = 0.5          // dB squared
	const priorVariance, weight = 9, 8 // which matter where there are few takes

	v := voice{means: make([]look, len(groups))}
	scatter, count := mat.NewSymDense(size, nil), float64(weight)
	for kind, looks := range groups {
		v.rates = append(v.rates, float64(len(looks))/float64(takes))
		count += float64(max(0, len(looks)-1))
		v.means[kind] = meanOf(looks)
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

// cluster parts looks into variants by k-means. Where the looks are few, some variants stay empty.
func cluster(looks []look) [][]look {
	const rounds, looksPerVariant = 5, 20
	centres := slices.Clone(slice.Sample(looks, min(variants, 1+len(looks)/looksPerVariant)))
	var groups [][]look
	for range rounds {
		groups = make([][]look, variants)
		for _, l := range looks {
			nearest := 0
			for i := range centres {
				if l.squareTo(&centres[i]) < l.squareTo(&centres[nearest]) {
					nearest = i
				}
			}
			groups[nearest] = append(groups[nearest], l)
		}
		for i := range centres {
			centres[i] = meanOf(groups[i])
		}
	}
	return groups
}

func meanOf(looks []look) (mean look) {
	for _, l := range looks {
		floats.AddScaled(mean[:], 1/float64(len(looks)), l[:])
	}
	return mean
}

func (l *look) squareTo(other *look) (square float64) {
	for i, value := range l {
		square += (value - other[i]) * (value - other[i])
	}
	return square
}

func (v *voice) whiten(l *look) (white look) {
	for i := range white {
		for j, weight := range v.whitening[i][:i+1] {
			white[i] += weight * l[j]
		}
	}
	return white
}

// densities sets how many sounds of each kind in a take have that look, times a constant that all voices share.
func (v *voice) densities(into []float64, l *look) {
	white, volume := v.whiten(l), 1.0
	for i := range white {
		volume *= v.whitening[i][i]
	}
	clear(into)
	for i, rate := range v.rates {
		into[i/variants] += rate * volume * math.Exp(ofDistance(white.squareTo(&v.means[i]), len(white)))
	}
}
