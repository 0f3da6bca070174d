package study

import (
	"slices"
	"strings"
)

// rivals returns the points that differ from one only in their system, itself included. Other keys, such as
// the noise or the number of users, make the task easier or harder, and so are no choice to be won.
func (r *Result) rivals(point int) []int {
	return slices.DeleteFunc(indices(r.Points), func(other int) bool {
		for k, key := range r.Keys {
			section, _, _ := strings.Cut(key, ".")
			if section != "system" && r.Points[other].Values[k] != r.Points[point].Values[k] {
				return true
			}
		}
		return r.IsSelected(other) && other != point
	})
}

func (r *Result) bestOf(points []int) int {
	return best(r.Metric, points, func(i int) (float64, bool) {
		estimate, ok := r.Points[i].Summary.Find(r.Metric)
		return estimate.Value, ok
	})
}

// IsBestSystem reports whether a point beat other systems under the same conditions. It was
// then chosen on the tests, so its figures are too good.
func (r *Result) IsBestSystem(point int) bool {
	rivals := r.rivals(point)
	return !r.IsSelected(point) && len(rivals) > 1 && r.bestOf(rivals) == point
}
