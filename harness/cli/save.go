package cli

import (
	"bytes"
	"context"

	"earmark/harness/internal/report"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

// saveResults writes a results folder, with or without the report's page, tables and figures.
func saveResults(ctx context.Context, folder string, run *study.Result, withReport bool) error {
	var sets []store.Labelled
	for _, point := range run.Points {
		sets = append(sets, store.Labelled{
			Keys: run.Keys, Values: point.Values, Simulated: run.Simulated(), Set: point.Scores,
		})
	}
	var scores bytes.Buffer
	if err := store.WriteScores(&scores, sets); err != nil {
		return err
	}
	files := []store.File{report.Metrics(run), {Name: store.ScoresName, Data: scores.Bytes()}}
	if withReport {
		pages, err := report.Files(ctx, run)
		if err != nil {
			return err
		}
		files = append(files, pages...)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return store.Save(folder, run.Record(), files)
}
