package classifier

import (
	"errors"
	"fmt"
	"math"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

const (
	// MaxCovarianceWidth is the most features whose full covariance is estimated.
	MaxCovarianceWidth = 2048

	// rankCutoff is the share of the largest variance below which an axis holds only float32 rounding.
	rankCutoff = 1e-10
)

var errNoFactors = errors.New("the features' covariance cannot be factorised; look for huge values among them")

// scatter holds the covariances of frames, split by user. Every frame counts equally.
type scatter struct {
	frames, users   int
	mean            []float64
	within, between *mat.SymDense // they add up to the total covariance, with frames as its divisor
}

func scatterOf(users [][]feature.Matrix) (scatter, error) {
	width := users[0][0].Width
	if err := CheckWidth(width); err != nil {
		return scatter{}, err
	}
	s := scatter{0, len(users), make([]float64, width), mat.NewSymDense(width, nil), mat.NewSymDense(width, nil)}
	means, counts := make([][]float64, len(users)), make([]float64, len(users))
	for u, takes := range users {
		columns := columnsOf(takes)
		means[u], counts[u] = slice.Map(columns, mean), float64(len(columns[0]))
		for i, column := range columns {
			floats.AddConst(-means[u][i], column)
			for j, other := range columns[:i+1] {
				s.within.SetSym(j, i, s.within.At(j, i)+f64.DotProduct(column, other))
			}
		}
		floats.AddScaled(s.mean, counts[u], means[u])
		s.frames += len(columns[0])
	}
	floats.Scale(1/float64(s.frames), s.mean)
	s.within.ScaleSym(1/float64(s.frames), s.within)
	for u, offset := range means {
		floats.Sub(offset, s.mean)
		s.between.SymRankOne(s.between, counts[u]/float64(s.frames), mat.NewVecDense(width, offset))
	}
	return s, nil
}

func (s scatter) total() *mat.SymDense {
	var total mat.SymDense
	total.AddSym(s.within, s.between)
	return &total
}

// CheckWidth refuses more features than a full covariance is estimated for.
func CheckWidth(width int) error {
	if width > MaxCovarianceWidth {
		return fmt.Errorf("%d features are too many for a full covariance; use at most %d", width, MaxCovarianceWidth)
	}
	return nil
}

// covarianceCost is that of a classifier that learns a few covariance matrices from the others.
func covarianceCost(s Size) (Cost, error) {
	cost, square := plainCost(s), float64(s.Width*s.Width)
	cost.Train += square * float64(4*s.Others.Frames+50*s.Width)
	cost.Fitting += 48 * square
	return cost, CheckWidth(s.Width)
}

const shrinkageClause = ", with a covariance shrinkage of {shrinkage}"

// shrunk moves a covariance by that share towards a multiple of the identity with the same trace.
func shrunk(covariance *mat.SymDense, share float64) *mat.SymDense {
	width := covariance.SymmetricDim()
	sphere := covariance.Trace() / float64(width)
	var result mat.SymDense
	result.ScaleSym(1-share, covariance)
	for i := range width {
		result.SetSym(i, i, result.At(i, i)+share*sphere)
	}
	return &result
}

// principalAxes returns the variances in falling order, and their axes as columns.
func principalAxes(covariance mat.Symmetric) (variances []float64, axes *mat.Dense, err error) {
	// Negating makes gonum's rising order the falling one.
	var negated mat.SymDense
	negated.ScaleSym(-1, covariance)
	var eigen mat.EigenSym
	if !eigen.Factorize(&negated, true) {
		return nil, nil, errNoFactors
	}
	variances, axes = eigen.Values(nil), new(mat.Dense)
	floats.Scale(-1, variances)
	eigen.VectorsTo(axes)
	return variances, axes, nil
}

// whitening returns the principal axes, scaled to a variance of 1. Axes without variance
// are left out, as in a pseudo-inverse; if none has any, all are kept as they are.
func whitening(covariance mat.Symmetric) (*mat.Dense, error) {
	variances, axes, err := principalAxes(covariance)
	if err != nil || variances[0] <= 0 {
		return axes, err
	}
	return whitened(variances, axes), nil
}

// whitened keeps the axes whose variances, in falling order, are more than rounding, and scales those to 1.
func whitened(variances []float64, axes *mat.Dense) *mat.Dense {
	axes = firstAxes(axes, floats.Count(func(v float64) bool { return v > rankCutoff*variances[0] }, variances))
	axes.Apply(func(_, j int, value float64) float64 { return value / math.Sqrt(variances[j]) }, axes)
	return axes
}

// firstAxes keeps at most count columns.
func firstAxes(axes *mat.Dense, count int) *mat.Dense {
	width, all := axes.Dims()
	return axes.Slice(0, width, 0, min(count, all)).(*mat.Dense)
}

// discriminants returns axes on which within is the identity and between is diagonal,
// with that diagonal in falling order.
func discriminants(within, between mat.Symmetric) (ratios []float64, axes *mat.Dense, err error) {
	white, err := whitening(within)
	if err != nil {
		return nil, nil, err
	}
	var seen mat.Dense
	seen.Product(white.T(), between, white)
	rank, _ := seen.Dims()
	ratios, turn, err := principalAxes(mat.NewSymDense(rank, seen.RawMatrix().Data))
	if err != nil {
		return nil, nil, err
	}
	axes = new(mat.Dense)
	axes.Mul(white, turn)
	return ratios, axes, nil
}
