package classifier

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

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
