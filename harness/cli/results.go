package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

// resultFiles makes a run's folder, with or without the report.
func resultFiles(ctx context.Context, run *study.Result, withReport bool, set []string) ([]store.File, error) {
	files, err := run.Stored()
	if err != nil || !withReport {
		return append(files, report.Metrics(run)), cmp.Or(err, ctx.Err())
	}
	drawn, err := reportFiles(ctx, run, set)
	return append(files, drawn...), err
}

// reportFiles makes the metrics and the report. It refuses settings that were just typed and fit no figure.
func reportFiles(ctx context.Context, run *study.Result, set []string) ([]store.File, error) {
	pages, err := report.Files(ctx, run)
	if err != nil {
		return nil, err
	}
	var problems setting.Problems
	for _, assignment := range set {
		key, value, _ := strings.Cut(assignment, "=")
		typed := strings.TrimSpace(key) + "."
		for _, ignored := range run.Ignored {
			if value != "" && (strings.HasPrefix(ignored.Key+".", typed) || strings.HasPrefix(typed, ignored.Key+".")) {
				problems.Add(setting.Position{Source: setting.Source{Name: "--set " + assignment}}, "%s", ignored)
			}
		}
	}
	return append([]store.File{report.Metrics(run)}, pages...), cmp.Or(ctx.Err(), problems.Err())
}

func save(cmd *cobra.Command, folder string, run *study.Result, files []store.File) error {
	kept, err := store.Save(folder, run.Record(), files)
	if err == nil {
		tellKept(cmd.ErrOrStderr(), folder, kept)
	}
	return err
}

// tellKept says where the files went that new results would have overwritten.
func tellKept(w io.Writer, folder string, kept store.Kept) {
	if len(kept.Names) > 0 {
		where := filepath.Join(folder, kept.Folder)
		fmt.Fprintln(w, wording.Printable("Moved earlier files to "+where+": "+wording.Some(kept.Names)))
	}
}

// outputFlags say how to write a result that comes from no experiment, and so has no scores of its own.
type outputFlags struct {
	folder string
	set    []string
}

func (f *outputFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.folder, "out", "", "also write metrics.csv, tables, figures and a report to this `folder`")
	flags.StringArrayVar(&f.set, "set", nil, "change the figures of --out, as `plot.KEY=VALUE`; may be repeated")
}

// show prints the text, and writes the report if there is a folder for it.
func (f *outputFlags) show(cmd *cobra.Command, run *study.Result, text string) error {
	if f.folder == "" && f.set != nil {
		return usagef("--set changes figures, so it needs --out, the folder for them")
	}
	if f.folder != "" {
		if err := f.save(cmd, run); err != nil {
			return err
		}
		defer fmt.Fprintln(cmd.ErrOrStderr(), "Report:", filepath.Join(f.folder, "report.html"))
	}
	warn(cmd.ErrOrStderr(), run.Warnings)
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

func (f *outputFlags) save(cmd *cobra.Command, run *study.Result) (err error) {
	run.Layout, err = experiment.ReadPlot(f.set)
	if err != nil {
		return err
	}
	files, err := reportFiles(cmd.Context(), run, f.set)
	if err != nil {
		return err
	}
	return save(cmd, f.folder, run, files)
}
