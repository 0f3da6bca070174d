package study

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"earmark/harness/metric"
)

// rivals returns the points that differ from one only in their system, itself included. Other keys, such as
// the noise or the number of users, make the task easier or harder, and so are no choice to be won.
func (r *Result) rivals(point int) []int {
	return slices.DeleteFunc(r.AllPoints(), func(other int) bool {
		for k, key := range r.Keys {
			section, _, _ := strings.Cut(key, ".")
			if section != "system" && r.Points[other].Values[k] != r.Points[point].Values[k] {
				return true
			}
		}
		return r.IsSelected(other) && other != point
	})
}

// loss orders values of a metric from the best to the worst, and then those that are missing.
func loss(name string, value float64) float64 {
	switch {
	case math.IsNaN(value):
		return math.Inf(1)
	case metric.LargerIsBetter(name):
		return -value
	}
	return value
}

// byMerit compares two points on the headline metric.
func (r *Result) byMerit(a, b int) int {
	return cmp.Compare(loss(r.Metric, Find(r.Points[a].Summary, r.Metric).Value),
		loss(r.Metric, Find(r.Points[b].Summary, r.Metric).Value))
}

// Ranked returns the points from the best to the worst.
func (r *Result) Ranked() []int {
	return slices.SortedStableFunc(slices.Values(r.AllPoints()), r.byMerit)
}

// IsBestSystem reports whether a point beat other systems under the same conditions. It was
// then chosen on the tests, so its figures are too good.
func (r *Result) IsBestSystem(point int) bool {
	rivals := r.rivals(point)
	return !r.IsSelected(point) && len(rivals) > 1 && slices.MinFunc(rivals, r.byMerit) == point
}
