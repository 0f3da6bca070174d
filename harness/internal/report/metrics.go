package report

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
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
					exact(valueOf(point.Control)), exact(valueOf(point.QuietControl)),
				}
			}
			optimism, deviation := point.Optimism(e.Name), ""
			if metric.IsMeanOverUsers(e.Name) {
				deviation = exact(e.SD)
			}
			records = append(records, slices.Concat(values,
				[]string{e.Name, exact(e.Value), exact(e.Low), exact(e.High), strconv.Itoa(e.Trials)},
				beside[:3], []string{simulated, strconv.FormatBool(optimism != nil), note(e, optimism, point)},
				[]string{beside[3], deviation}))
		}
	}
	return store.File{Name: store.MetricsName, Data: sheet.Encode(records)}
}

func note(e metric.Estimate, optimism *audit.Finding, point study.Point) string {
	notes := []string{e.Note}
	if optimism != nil {
		notes = append(notes, optimism.Reason())
	}
	for _, f := range point.Findings.Unrecorded() {
		notes = append(notes, f.Reason())
	}
	return strings.TrimPrefix(strings.Join(notes, "; "), "; ")
}

func exact(value float64) string { return fixed(value, -1) }
