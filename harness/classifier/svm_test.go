package classifier_test

import (
	"math"
	"testing"

	"earmark/harness/feature"
)

// The values are those of scikit-learn's SVC(gamma="auto") after StandardScaler. Its default, "scale", leaves
// the constant features out of the count, and gives 0.855 and -0.502.
func TestConstantFeaturesCountTowardsTheDefaultGamma(t *testing.T) {
	take := func(x float32) feature.Matrix { return feature.Vector([]float32{x, 7, 7, 7}) }
	users := named("", [][]feature.Matrix{{take(0), take(1), take(2)}, {take(4), take(5), take(9)}})
	scores := mustScoreAll(t, "{type: svm}", users, users, []feature.Matrix{take(1.5), take(12)})
	for i, want := range []float64{0.65510889, -0.56748843} {
		if math.Abs(scores[i][0]-want) > 5e-3 {
			t.Errorf("test %d: got %v, want %v", i, scores[i][0], want)
		}
	}
}
