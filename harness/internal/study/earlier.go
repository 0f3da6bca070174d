package study

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// observationsOfFormat1 recovers what that format tells of a run: its warnings, and its controls in metrics.csv.
func observationsOfFormat1(dir string, record store.Record, e *experiment.Experiment) Result {
	result := Result{FromFormat1: true}
	controls := controlsOfFormat1(filepath.Join(dir, store.MetricsName), len(e.Keys))
	for _, point := range e.Points {
		result.Points = append(result.Points, Point{
			Simulated: record.Simulated, Warnings: record.Warnings, Control: controls[Label(e.Keys, point.Values)],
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

// auditAgain gives findings to a run from before format 3. Its folds follow from its takes and its protocol.
// Only which cuts come from one recording does not, and format 2 has noted that.
func (r *Result) auditAgain(dir string, format int, e *experiment.Experiment) error {
	var noted struct {
		Points []struct {
			SharesRecordings bool `stored:"shares_recordings"`
		} `stored:"points"`
	}
	if format == 2 {
		if err := store.ReadObservations(dir, &noted); err != nil {
			return err
		}
	}
	for i, point := range e.Points {
		roster := rosterOf(r.Points[i].Scores)
		folds, _, err := point.Protocol.Folds(roster, point.Seed)
		if err != nil && !r.FromFormat1 { // which kept no further labels to split by
			return point.Blame("protocol", err)
		}
		sittings := audit.Sittings(roster, folds, point.Dataset.Sessions)
		if i < len(noted.Points) && noted.Points[i].SharesRecordings {
			sittings = audit.Findings{{Kind: audit.SharedRecording}}
		}
		r.Points[i].Findings = slices.Concat(sittings, audit.People(roster, folds, point.System.Parts()))
	}
	if len(r.Data) == 1 {
		r.Data[0].OneSitting = e.Points[0].Dataset.Sessions.SplitsOneSitting()
	}
	return nil
}

func rosterOf(set *score.Set) *protocol.Roster {
	return protocol.NewRoster(slice.Map(set.Takes, func(t score.Take) dataset.Take {
		return dataset.Take{User: set.Users[t.User], Session: t.Session, Take: t.Take, Labels: t.Labels, Path: t.Path}
	}))
}
