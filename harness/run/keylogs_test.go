package run_test

import (
	"math"
	"testing"
)

// The Manhattan figures are NumPy's, on the feature files of Monaco and Tappert. The others are floors.
func TestRealKeyLogs(t *testing.T) {
	found := shipped(t, "key-logs", "key-logs")
	for point, want := range map[int]float64{0: 0.6233, 2: 0.2902} {
		if got := value(t, found.Points[point], "accuracy"); math.Abs(got-want) > 0.0001 {
			t.Errorf("%v: the accuracy is %.4f, want %.4f", found.Points[point].Values, got, want)
		}
	}
	for point, least := range map[int]float64{1: 0.87, 3: 0.68, 5: 0.93, 7: 0.96} {
		if got := value(t, found.Points[point], "accuracy"); got < least {
			t.Errorf("%v: the accuracy is %.4f, below %.2f", found.Points[point].Values, got, least)
		}
	}
}
