package uncertain

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
)

// User is what a population expects of one user's next take, before that take's error.
type User struct {
	Mean       []float64 `stored:"mean"`       // less the population's
	Covariance []float64 `stored:"covariance"` // row by row
	Distance   float64   `stored:"distance"`   // of the training takes' mean from the population: Mahalanobis, squared
	// Information is what a test without errors would tell about being this user, in nats.
	Information float64 `stored:"information"`
}

// Enrol joins at least one take, each by its own precision.
func (p *Population) Enrol(takes []feature.Matrix) (User, error) {
	width := len(p.Mean)
	within, between := mat.NewSymDense(width, p.Within), mat.NewSymDense(width, p.Between)
	var mean *mat.VecDense
	var doubt *mat.SymDense
	for _, take := range takes {
		values, variances := p.compress(take)
		floats.Sub(values, p.Mean)
		point, spread := mat.NewVecDense(width, values), mat.NewSymDense(width, slices.Clone(p.Within))
		for i, variance := range variances {
			spread.SetSym(i, i, spread.At(i, i)+variance)
		}
		if mean == nil {
			mean, doubt = point, spread
		} else if _, ok := update(mean, doubt, point, spread); !ok {
			return User{}, errOverflow
		}
	}
	expected, spread := mat.NewVecDense(width, nil), mat.NewSymDense(width, nil)
	spread.CopySym(between)
	distance, ok := update(expected, spread, mean, doubt)
	if !ok {
		return User{}, errOverflow
	}
	spread.AddSym(spread, within)
	covariance := mat.DenseCopyOf(spread).RawMatrix().Data
	user := User{Mean: expected.RawVector().Data, Covariance: covariance, Distance: distance}
	exact := p.Test(feature.Matrix{Data: make([]float32, width), Variances: make([]float32, width)})
	_, logDet := exact.gaussian(user.Mean, user.Covariance)
	user.Information = (exact.logDet - logDet) / 2
	return user, nil
}

// update is Kalman's: it joins an observed point to a Gaussian belief, in place. It
// returns the squared Mahalanobis distance between the two.
func update(mean *mat.VecDense, doubt *mat.SymDense, point *mat.VecDense, spread *mat.SymDense) (float64, bool) {
	var sum mat.SymDense
	sum.AddSym(doubt, spread)
	var factors mat.Cholesky
	if !factors.Factorize(&sum) {
		return 0, false
	}
	var step mat.VecDense
	step.SubVec(point, mean)
	// Whitened by the sum, the step and the doubt give the new mean and doubt as plain products.
	var white mat.Dense
	white.Augment(doubt, &step)
	if factors.RawU().(*mat.TriDense).SolveTo(&white, true, &white) != nil {
		return 0, false
	}
	width := mean.Len()
	gain, whiteStep := white.Slice(0, width, 0, width).T(), white.ColView(width)
	step.MulVec(gain, whiteStep)
	mean.AddVec(mean, &step)
	doubt.SymRankK(doubt, -1, gain)
	return mat.Dot(whiteStep, whiteStep), true
}

// Test is a take that is ready to be scored, by one goroutine.
type Test struct {
	values, variances []float64
	factor, work      []float64
	distance, logDet  float64 // under the population
}

// Test does the work that all users share.
func (p *Population) Test(take feature.Matrix) *Test {
	t := &Test{factor: make([]float64, len(p.Within)+len(p.Mean)), work: make([]float64, 2*len(p.Mean))}
	t.values, t.variances = p.compress(take)
	floats.Sub(t.values, p.Mean)
	total := make([]float64, len(p.Within))
	f64.Add(total, p.Within, p.Between)
	t.distance, t.logDet = t.gaussian(make([]float64, len(p.Mean)), total)
	return t
}

// Score is the log-likelihood ratio of one user against two, for the test and the user's mean. Each is
// taken from a Student-t distribution with these degrees of freedom; if the user is one, so is their scale.
//
// Noise draws every such ratio towards 0, which is above most thresholds, so an impostor could get in by
// making noise. A negative ratio is therefore divided by the share of information that the errors have
// left, and a test with little left loses what an exact one would tell. On real ears, this keeps a
// threshold that was set in quiet at about its FAR.
func (t *Test) Score(user User, freedom float64) float64 {
	distance, logDet := t.gaussian(user.Mean, user.Covariance)
	width := float64(len(t.values))
	logKernel := func(distance, width float64) float64 { return -(freedom + width) / 2 * math.Log1p(distance/freedom) }
	logGamma := func(width float64) float64 {
		value, _ := math.Lgamma((freedom + width) / 2)
		return value
	}
	const least = 1e-9
	information := (t.logDet - logDet) / 2
	ratio := information + logGamma(2*width) + logGamma(0) - 2*logGamma(width) +
		logKernel(distance+user.Distance, 2*width) - logKernel(t.distance, width) - logKernel(user.Distance, width)
	kept := min(1, max(information, least)/max(user.Information, least))
	return min(ratio, ratio/kept) - user.Information*math.Pow(1-kept, 4)
}

// gaussian returns the test's squared Mahalanobis distance from a mean, and the log of the determinant,
// under a covariance plus the test's own. It runs for every trial, so it is Cholesky's method written
// for speed: without roots, a whole row at a time, and with the differences as one more column.
func (t *Test) gaussian(mean, covariance []float64) (distance, logDet float64) {
	width := len(mean)
	stride := width + 1
	scaled, inverses := t.work[:width], t.work[width:][:width]
	for i := range width {
		for j := range i {
			scaled[j] = t.factor[j*stride+i] * inverses[j]
		}
		row := t.factor[i*stride+i : (i+1)*stride]
		f64.VecMat(row, scaled[:i], t.factor[i:], stride)
		last := len(row) - 1
		f64.Sub(row[:last], covariance[i*width+i:], row[:last])
		row[0] += t.variances[i]
		row[last] = t.values[i] - mean[i] - row[last]
		inverses[i] = 1 / row[0]
		distance += row[last] * row[last] * inverses[i]
		logDet += math.Log(row[0])
	}
	return distance, logDet
}
