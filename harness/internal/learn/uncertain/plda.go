// Package uncertain is probabilistic LDA for levels in dB whose errors have known variances.
// Every take is one vector with Variances.
//
// A take is its user's point, plus a change from take to take, plus its own error, plus any offset
// that all its values share. The first two are learnt from other users. Each take's error comes with
// the take, so a noisy value counts for less without noise having been met before.
package uncertain

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
)

const (
	// cubeRoot is the step in dB that multiplies the cube root of a power by e.
	cubeRoot = 30 / math.Ln10
	// farthest, in dB from the population's centre, keeps that root finite.
	farthest = 100
	// vague is the variance, in dB², from which on a background take's value is mostly left out.
	vague = 25
	// anyOffset and leastVariance are multiples of the values' mean variance.
	anyOffset     = 1e3
	leastVariance = 1e-7
)

// Population is what is learnt from other users.
type Population struct {
	Centre  []float64 `stored:"centre"`  // each value's mean, in dB
	Mean    []float64 `stored:"mean"`    // of the compressed values, which all that follows is about
	Within  []float64 `stored:"within"`  // the covariance within users, with the offset, row by row
	Between []float64 `stored:"between"` // the covariance between users, row by row
}

// Learn needs two users or more, and more takes than users. Both covariances are moved towards a
// sphere by the given shrinkage, and further where there are few takes for the width.
func Learn(users [][]feature.Matrix, shrinkage float64) (*Population, error) {
	width := len(users[0][0].Data)
	p := &Population{Centre: centre(users), Mean: make([]float64, width)}
	var changes, means []float64        // rows, one for each take and one for each user
	noise := make([]float64, width)     // the errors' part in the changes
	ignorance := make([]float64, width) // what was left out of them
	for _, takes := range users {
		first, mean := len(changes), make([]float64, width)
		for _, take := range takes {
			values, variances := p.compress(take)
			for i, variance := range variances {
				trust := vague / (vague + float64(take.Variances[i]))
				values[i] *= trust
				noise[i] += trust * trust * variance
				ignorance[i] += (1 - trust) * (1 - trust) * vague
			}
			floats.AddConst(-floats.Sum(values)/float64(width), values)
			floats.AddScaled(mean, 1/float64(len(takes)), values)
			changes = append(changes, values...)
		}
		for at := first; at < len(changes); at += width {
			floats.Sub(changes[at:][:width], mean)
		}
		floats.AddScaled(p.Mean, 1/float64(len(users)), mean)
		means = append(means, mean...)
	}
	for at := 0; at < len(means); at += width {
		floats.Sub(means[at:][:width], p.Mean)
	}
	takes := len(changes) / width
	within, between := covariance(changes, width, takes-len(users)), covariance(means, width, len(users))
	scale := (within.Trace()+between.Trace())/float64(width) + 1e-12

	floats.Scale(1/float64(takes), noise)
	if !subtract(within, noise) {
		return nil, errOverflow
	}
	// Measured on real ears, the best shrinkage falls about this fast as takes are added.
	shrinkage = min(1, shrinkage+math.Pow(float64(width)/float64(width+takes-len(users)), 4))
	shrink(within, shrinkage)
	shrink(between, min(1, 5*shrinkage))
	for i := range width {
		within.SetSym(i, i, within.At(i, i)+ignorance[i]/float64(takes)+leastVariance*scale)
	}
	for i := range width {
		for j := range width {
			// A few users cannot show every direction in which people differ; changes within users hint at more.
			p.Between = append(p.Between, between.At(i, j)+within.At(i, j)*float64(width)/float64(len(users)))
			p.Within = append(p.Within, within.At(i, j)+anyOffset*scale)
		}
	}
	return p, nil
}

var errOverflow = errors.New("the features' covariance cannot be factorised; look for huge values among them")

// weight is how much a value counts in a mean. Beyond an error of 1 dB, it falls.
func weight(variance float32) float64 { return 1 / (1 + float64(variance)) }

func centre(users [][]feature.Matrix) []float64 {
	width := len(users[0][0].Data)
	sums, weights := make([]float64, width), make([]float64, width)
	for _, takes := range users {
		for _, take := range takes {
			for i, value := range take.Data {
				sums[i] += weight(take.Variances[i]) * float64(value)
				weights[i] += weight(take.Variances[i])
			}
		}
	}
	floats.Div(sums, weights)
	return sums
}

// compress turns levels into cube roots of power against the centre, scaled so that small differences
// are still in dB. On that scale noise is nearly Gaussian, and the depth of a notch, which varies most
// from take to take, counts for less.
func (p *Population) compress(take feature.Matrix) (values, variances []float64) {
	var offset, total float64
	for i, value := range take.Data {
		offset += weight(take.Variances[i]) * (float64(value) - p.Centre[i])
		total += weight(take.Variances[i])
	}
	values, variances = make([]float64, len(p.Centre)), make([]float64, len(p.Centre))
	for i, value := range take.Data {
		root := math.Exp(min(farthest, float64(value)-p.Centre[i]-offset/total) / cubeRoot)
		values[i], variances[i] = cubeRoot*(root-1), root*root*float64(take.Variances[i])
	}
	return values, variances
}

func covariance(rows []float64, width, freedom int) *mat.SymDense {
	var c mat.SymDense
	c.SymOuterK(1/float64(freedom), mat.NewDense(len(rows)/width, width, rows).T())
	return &c
}

// subtract takes variances off a covariance, as far as it stays one.
func subtract(c *mat.SymDense, variances []float64) bool {
	for i, variance := range variances {
		c.SetSym(i, i, c.At(i, i)-variance)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(c, true) {
		return false
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	for j, value := range eigen.Values(nil) {
		if value < 0 {
			c.SymRankOne(c, -value, axes.ColView(j))
		}
	}
	return true
}

func shrink(c *mat.SymDense, share float64) {
	sphere := c.Trace() / float64(c.SymmetricDim())
	c.ScaleSym(1-share, c)
	for i := range c.SymmetricDim() {
		c.SetSym(i, i, c.At(i, i)+share*sphere)
	}
}
