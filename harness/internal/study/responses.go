package study

import (
	"math"

	"earmark/harness/feature"
)

// mostDoubt is the variance, in dB², beyond which a gain is not worth drawing.
const mostDoubt = 9

// Responses is the transfer function from the probe to each user's takes.
type Responses struct {
	Hz    []float64   `stored:"hz"` // the middle of each band
	Users []string    `stored:"users"`
	Gains [][]float64 `stored:"gains"` // by user and band, in dB; NaN where noise hides the band
}

// Add averages one user's takes. Beyond an error of 1 dB, a take counts for less.
func (r *Responses) Add(user string, takes []feature.Matrix) {
	gains := make([]float64, len(r.Hz))
	for band := range gains {
		var sum, weight float64
		for _, take := range takes {
			if variance := float64(take.Variances[band]); variance <= mostDoubt {
				sum += float64(take.Data[band]) / (1 + variance)
				weight += 1 / (1 + variance)
			}
		}
		gains[band] = math.NaN()
		if weight > 0 {
			gains[band] = sum / weight
		}
	}
	r.Users, r.Gains = append(r.Users, user), append(r.Gains, gains)
}
