package pipeline

import (
	"math"
	"testing"
)

// The error rates that a model states count a score at the threshold as accepted.
func TestAScoreIsAcceptedFromTheThresholdUp(t *testing.T) {
	for value, want := range map[float64]string{math.Nextafter(2, 0): Unknown, 2: "b", 3: "b"} {
		d := Decision{User: Unknown, Threshold: 2}
		d.settle([]string{"a", "b"}, []float64{1, value})
		if d.User != want {
			t.Errorf("a score of %v gives %s, want %s", value, d.User, want)
		}
	}
}
