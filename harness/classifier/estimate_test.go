package classifier_test

import (
	"strings"
	"testing"

	"earmark/harness/classifier"
)

func sizeOf(users, takesEach, width int) classifier.Size {
	all := classifier.Amount{Users: users, Takes: users * takesEach, Frames: users * takesEach}
	return classifier.Size{Width: width, Enrolled: all, Others: all, Longest: takesEach}
}

func TestAnEstimateRefusesJustWhatIsPastTheLimit(t *testing.T) {
	const widest = classifier.MaxCovarianceWidth
	for _, c := range []struct {
		settings     string
		within, past classifier.Size
		want         string
	}{
		{"{type: svm}", sizeOf(2, 100_000, 1), sizeOf(2, 100_001, 1), "at most 200000 takes"},
		{"{type: one-class-svm}", sizeOf(9, 200_000, 1), sizeOf(1, 200_001, 1), "at most 200000 takes"},
		{"{type: logistic}", sizeOf(10_000, 2, 1), sizeOf(20_000, 1, 1), "at most 10000 takes of 20000 users"},
		{"{type: forest, trees: 10000}", sizeOf(2, 5000, 1), sizeOf(2, 5001, 1), "lower trees"},
		{"{type: lda}", sizeOf(2, 2, widest), sizeOf(2, 2, widest+1), "too many"},
		{"{type: plda}", sizeOf(2, 2, widest), sizeOf(2, 2, widest+1), "too many"},
		{"{type: uncertain-plda}", sizeOf(2, 2, widest), sizeOf(2, 2, widest+1), "too many"},
		{"{type: knn, distance: mahalanobis}", sizeOf(2, 2, widest), sizeOf(2, 2, widest+1), "too many"},
		{"{type: template, distance: mahalanobis}", sizeOf(2, 2, widest), sizeOf(2, 2, widest+1), "too many"},
	} {
		system := newSystem(t, c.settings, nil)
		if cost, err := system.Estimate(c.within); err != nil || cost.Train <= 0 || cost.Score <= 0 {
			t.Errorf("%s within the limit: got %+v and %v", c.settings, cost, err)
		}
		if _, err := system.Estimate(c.past); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.settings, err, c.want)
		}
	}
}
