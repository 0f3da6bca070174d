package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

// resultFiles makes a run's folder, with or without the report's page, tables and figures.
func resultFiles(ctx context.Context, run *study.Result, withReport bool) ([]store.File, error) {
	files, err := run.Stored()
	if err != nil {
		return nil, err
	}
	files = append(files, report.Metrics(run))
	if withReport {
		pages, err := report.Files(ctx, run)
		if err != nil {
			return nil, err
		}
		files = append(files, pages...)
	}
	return files, ctx.Err()
}

func saveResults(ctx context.Context, folder string, run *study.Result, withReport bool) (store.Kept, error) {
	files, err := resultFiles(ctx, run, withReport)
	if err != nil {
		return store.Kept{}, err
	}
	return store.Save(folder, run.Record(), files)
}

// tellKept says where the files went that new results would have overwritten.
func tellKept(w io.Writer, folder string, kept store.Kept) {
	if len(kept.Names) > 0 {
		where := filepath.Join(folder, kept.Folder)
		fmt.Fprintln(w, wording.Printable("Moved earlier files to "+where+": "+wording.Some(kept.Names)))
	}
}
