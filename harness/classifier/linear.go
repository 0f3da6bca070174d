package classifier

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

func init() { RegisterStored("linear", &linearScorer{}) }

// linearScorer has a logit for each class of a [classSet]. A user's score is the logarithm of their odds
// against the other users' classes. It ranks as the probability does, which would round to 0 or 1.
type linearScorer struct {
	Space   vectorSpace `stored:"space"`   // standardises a take
	Weights [][]float64 `stored:"weights"` // for each class, a weight for each feature and then the bias
	Classes []int32     `stored:"classes"` // of the enrolled users
	Others  int         `stored:"others"`  // how many of the classes are not newcomers
}

func (s *linearScorer) Score(test feature.Matrix, _ []bool, scores []float64) {
	logits := make([]float64, len(s.Weights))
	f64.DotProductBatch(logits, s.Weights, slice.Convert[float64](append(s.Space.vector(test), 1)))
	others := logits[:s.Others]
	best := floats.MaxIdx(others)
	shares := make([]float64, len(others)) // of each class, against the best one's
	f64.AddScalar(shares, others, -others[best])
	f64.ExpInPlace(shares)
	total := f64.Sum(shares)
	for user, class := range s.Classes {
		var rivals float64 // the logarithm of their summed exponentials
		switch {
		case int(class) == best: // its share may be all of the total, as far as float64 can tell
			rivals = floats.LogSumExp(slices.Concat(others[:best], others[best+1:]))
		case int(class) < s.Others:
			rivals = others[best] + math.Log(total-shares[class])
		default:
			rivals = others[best] + math.Log(total)
		}
		scores[user] = bounded(logits[class] - rivals)
	}
}
