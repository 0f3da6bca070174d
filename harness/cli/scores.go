package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"earmark/harness/internal/exchange"
	"earmark/harness/internal/report"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

func scoresCommand() *cobra.Command {
	var asJSON, distances bool
	var out string
	command := &cobra.Command{
		Use:   "scores FILE...",
		Short: "Evaluate scores from other tools",
		Long: `Evaluate scores from other tools. The format is recognised from the content:

  PyEER    two files, genuine then impostor, with the score last on each line
  Kaldi    one file of "SCORE target|nontarget", or a trials file and a scores file
  Bob      its CSV, or one file of "CLAIMED REAL LABEL SCORE"
  earmark  its own CSV export of one sweep point

Only the last two name the users. Without users, the intervals assume independent trials.`,
		Example: `  earmark scores genuine.txt impostor.txt
  earmark scores trials scores --json
  earmark scores scores-dev.csv --distances --out results/dev`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := exchange.Evaluate(cmd.Context(), args, distances)
			if err != nil {
				return err
			}
			warn(cmd.ErrOrStderr(), run.Warnings)
			if out != "" {
				if err := saveScoresReport(cmd.Context(), out, run); err != nil {
					return err
				}
				defer fmt.Fprintln(cmd.ErrOrStderr(), "Report:", filepath.Join(out, "report.html"))
			}
			text := report.Text(run)
			if asJSON {
				if text, err = exchange.JSON(run); err != nil {
					return err
				}
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the metrics as JSON, with rates as fractions")
	command.Flags().BoolVar(&distances, "distances", false, "the scores are distances: smaller means more alike")
	command.Flags().StringVar(&out, "out", "", "also write metrics.csv, tables, plots and a report to this `folder`")
	return command
}

func saveScoresReport(ctx context.Context, folder string, run *study.Result) error {
	files, err := report.Files(ctx, run)
	if err != nil {
		return err
	}
	return store.Save(folder, run.Record(), append(files, report.Metrics(run)))
}
