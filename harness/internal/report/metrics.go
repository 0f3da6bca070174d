package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

// Metrics returns metrics.csv, with one row for each point and metric. Rates are fractions, and a
// value that is not reached is empty. The columns enrolled, chance and the controls belong to accuracy.
func Metrics(run *study.Result) store.File {
	records := [][]string{slices.Concat(run.Keys, []string{
		"metric", "value", "low", "high", "trials", "enrolled", "chance", "control", "simulated", "optimistic", "note",
		"quiet_control", "sd",
	})}
	simulated := strconv.FormatBool(run.Simulated())
	for _, point := range run.Points {
		values := point.Values
		if point.Origin != "" {
			values = []string{point.Origin}
		}
		for _, e := range point.Summary.Estimates {
			beside := make([]string, 4)
			if e.Name == metric.Accuracy {
				beside = []string{
					exact(point.Summary.Enrolled), exact(chance(point)),
					exact(control(point)), exact(quietControl(point)),
				}
			}
			reason, deviation := point.WhyOptimistic(e.Name), ""
			if metric.IsMeanOverUsers(e.Name) {
				deviation = exact(e.SD)
			}
			note := strings.Trim(e.Note+"; "+reason, "; ")
			records = append(records, slices.Concat(values,
				[]string{e.Name, exact(e.Value), exact(e.Low), exact(e.High), strconv.Itoa(e.Trials)},
				beside[:3], []string{simulated, strconv.FormatBool(reason != ""), note, beside[3], deviation}))
		}
	}
	return store.File{Name: store.MetricsName, Data: sheet.Encode(records)}
}

func exact(value float64) string {
	if math.IsNaN(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
