package study

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"earmark/harness/experiment"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
)

// observationsOfFormat1 recovers what that format tells of a run: its warnings, and its controls in metrics.csv.
func observationsOfFormat1(dir string, record store.Record, e *experiment.Experiment) Result {
	result := Result{FromFormat1: true}
	controls := controlsOfFormat1(filepath.Join(dir, store.MetricsName), len(e.Keys))
	for _, point := range e.Points {
		result.Points = append(result.Points, Point{
			Simulated: record.Simulated, Warnings: record.Warnings, Optimistic: point.Protocol.Traits().MixesSessions,
			Control: controls[Label(e.Keys, point.Values)],
		})
	}
	return result
}

// controlsOfFormat1 has each point's control under its [Label]. A file that was spoilt since gives none.
func controlsOfFormat1(path string, keys int) map[string]*metric.Estimate {
	content, _ := os.ReadFile(path)
	rows, _ := csv.NewReader(bytes.NewReader(content)).ReadAll()
	column := keys + 7
	if len(rows) == 0 || len(rows[0]) <= column || rows[0][column] != "control" {
		return nil
	}
	controls := map[string]*metric.Estimate{}
	for _, row := range rows[1:] {
		if value, err := strconv.ParseFloat(row[column], 64); err == nil {
			controls[Label(rows[0][:keys], row)] = &metric.Estimate{Value: value, Low: math.NaN(), High: math.NaN()}
		}
	}
	return controls
}
