package classifier

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/store/codec"
)

// distance is a way to compare two takes.
type distance int

const (
	manhattan distance = iota
	euclidean
	cosine
	normed // this and the rest compare only vectors
	outliers
	cauchy
)

var distanceNames = []string{"manhattan", "euclidean", "cosine", "normed", "outliers", "cauchy"}

var distanceWords = map[string]string{
	"manhattan": "Manhattan", "euclidean": "Euclidean", "cosine": "cosine", "mahalanobis": "Mahalanobis",
	"normed": "normed", "outliers": "outlier-count", "cauchy": "Cauchy",
}

func distanceNamed(name string) distance { return distance(slices.Index(distanceNames, name)) }

// Model files hold a distance by its name.
func init() {
	codec.RegisterForm(func(d distance) string { return distanceNames[d] }, func(name string) (distance, error) {
		if distanceNamed(name) < 0 {
			return 0, fmt.Errorf("there is no distance %q", name)
		}
		return distanceNamed(name), nil
	})
}

// outlierLimit has 5 % of a normal distribution beyond it.
const outlierLimit = 1.96

// between returns the mean distance of the frames that both takes have.
func (d distance) between(a, b *feature.Matrix) float64 {
	if a.Frames > 1 || b.Frames > 1 {
		return d.betweenFrames(a, b, 0)
	}
	switch d {
	case manhattan:
		return float64(kernel.Manhattan(a.Data, b.Data))
	case euclidean:
		return float64(f32.EuclideanDistance(a.Data, b.Data))
	case cosine:
		return 1 - float64(f32.DotProduct(a.Data, b.Data))/lengths(f32.SumOfSquares(a.Data), f32.SumOfSquares(b.Data))
	case normed:
		apart := float64(f32.EuclideanDistance(a.Data, b.Data))
		return apart * apart / lengths(f32.SumOfSquares(a.Data), f32.SumOfSquares(b.Data))
	}
	var sum float64
	for i, value := range a.Data {
		switch z := float64(value - b.Data[i]); {
		case d == cauchy:
			sum += math.Log1p(z * z)
		case math.Abs(z) > outlierLimit:
			sum++
		}
	}
	return sum
}

// lengths multiplies two vectors' lengths, given their squares. It is never 0.
func lengths(a, b float32) float64 {
	return max(math.Sqrt(float64(a)*float64(b)), math.SmallestNonzeroFloat32)
}

// extend turns the mean distance over the frames that both takes have into that of the whole takes.
// The shorter is repeated to meet the rest of the longer. The mean is then multiplied by the root of
// their ratio in length, since few frames would often come close by chance.
func (d distance) extend(overlap float64, a, b *feature.Matrix) float64 {
	if a.Frames < b.Frames {
		a, b = b, a
	}
	sum := overlap * float64(b.Frames)
	for from := b.Frames; from < a.Frames; from += b.Frames {
		sum += d.betweenFrames(a, b, from) * float64(min(b.Frames, a.Frames-from))
	}
	return sum / math.Sqrt(float64(a.Frames)*float64(b.Frames))
}

// betweenFrames returns the mean distance of b's frames from those of a that begin at from.
func (d distance) betweenFrames(a, b *feature.Matrix, from int) float64 {
	n := min(a.Frames-from, b.Frames)
	sums := memory.Borrow(3 * n)
	defer sums.Return()
	clear(sums.Values)
	xy, xx, yy := sums.Values[:n], sums.Values[n:2*n], sums.Values[2*n:]

	var sum float64
	for i := range a.Width {
		x, y := a.Column(i)[from:][:n], b.Column(i)[:n]
		switch d {
		case manhattan:
			sum += float64(kernel.Manhattan(x, y))
		case euclidean:
			f32.Sub(xy, x, y)
			f32.MulAdd(xx, xy, xy)
		default:
			f32.MulAdd(xy, x, y)
			f32.MulAdd(xx, x, x)
			f32.MulAdd(yy, y, y)
		}
	}
	switch d {
	case euclidean:
		f32.Sqrt(xx, xx)
		sum = float64(f32.Sum(xx))
	case cosine:
		for t, dot := range xy {
			sum += 1 - float64(dot)/lengths(xx[t], yy[t])
		}
	}
	return sum / float64(n)
}

// bounded turns an overflow into the worst finite score.
func bounded(score float64) float64 {
	if math.Abs(score) <= math.MaxFloat32 {
		return score
	}
	return -math.MaxFloat32
}

// mahalanobisSpace is where Euclidean distance is Mahalanobis distance under the takes' sample covariance.
// It factorises the frames and not that covariance, so few frames are quick however many features they have.
func mahalanobisSpace(takes []feature.Matrix) (Transform, error) {
	columns := columnsOf(takes)
	frames, centre := len(columns[0]), slice.Map(columns, mean)
	if frames < 2 {
		return nil, errors.New("one training take has no covariance for the mahalanobis distance; " +
			"train on more takes, or choose another distance")
	}
	if err := CheckWidth(len(columns)); err != nil {
		return nil, err
	}
	for i, column := range columns {
		floats.AddConst(-centre[i], column)
	}
	var factors mat.SVD
	if !factors.Factorize(mat.NewDense(len(columns), frames, slices.Concat(columns...)), mat.SVDThinU) {
		return nil, errNoFactors
	}
	variances := slice.Map(factors.Values(nil), func(s float64) float64 { return s * s / float64(frames-1) })
	if variances[0] == 0 {
		return nil, nil // all frames are equal, and the features stay as they are
	}
	var axes mat.Dense
	factors.UTo(&axes)
	return newAffine(centre, whitened(variances, &axes)), nil
}

// distanceCost adds to the plain cost that of each user's own space, if the distance needs one.
func distanceCost(distance string, s Size) (Cost, error) {
	cost := plainCost(s)
	if distance != "mahalanobis" {
		return cost, nil
	}
	rank := min(s.Width, s.framesEach())
	axes := float64(s.Enrolled.Users * rank * s.Width)
	cost.Train += axes * float64(4*s.framesEach()+200*rank)
	cost.Score += axes
	cost.Models += 4 * axes
	return cost, CheckWidth(s.Width)
}
