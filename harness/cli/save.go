package cli

import (
	"bytes"
	"context"

	"earmark/harness/report"
	"earmark/harness/result"
	"earmark/harness/score"
)

// saveResults writes a results folder, with or without the report's page, tables and figures.
func saveResults(ctx context.Context, folder string, run *result.Run, withReport bool) error {
	var sets []score.Labelled
	for _, point := range run.Points {
		sets = append(sets, score.Labelled{Keys: run.Keys, Values: point.Values, Simulated: run.Simulated(), Set: point.Scores})
	}
	var scores bytes.Buffer
	if err := score.Write(&scores, sets); err != nil {
		return err
	}
	files := []result.File{report.Metrics(run), {Name: score.FileName, Data: scores.Bytes()}}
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
	return result.Save(folder, run, files)
}
