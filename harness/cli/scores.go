package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earmark/harness/internal/exchange"
	"earmark/harness/internal/report"
)

func scoresCommand() *cobra.Command {
	var asJSON bool
	var how exchange.Reading
	var output outputFlags
	command := &cobra.Command{
		Use:   "scores FILE...",
		Short: "Evaluate scores from other tools",
		Long: `Evaluate scores from other tools. Give one of these:

  one file of scores and labels     Kaldi, SpeechBrain, VoxCeleb, ASVspoof, or label,score
  one file of scores and users      Bob's CSV or columns, or earmark's own CSV
  a key and its scores              Kaldi, VoxCeleb, NIST SRE or ASVspoof, in either order
  genuine, then impostor scores     PyEER

A file is read only if its layout is certain. Otherwise name its columns with --columns.
Without users, the intervals assume independent trials.`,
		Example: `  earmark scores genuine.txt impostor.txt
  earmark scores trials scores --json
  earmark scores mine.txt --columns model,test,label,score
  earmark scores scores-dev.csv --distances --out results/dev`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := exchange.Evaluate(cmd.Context(), args, how)
			if err != nil {
				return err
			}
			text := report.FullText(run) + run.Methods + "\n"
			if asJSON {
				if text, err = exchange.JSON(run); err != nil {
					return err
				}
			}
			return output.show(cmd, run, text)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the metrics as JSON, with rates as fractions")
	command.Flags().BoolVar(&how.Distances, "distances", false, "the scores are distances: smaller means more alike")
	command.Flags().StringArrayVar(&how.Columns, "columns", nil,
		"name the columns, as a `LIST` of model, test, label, score, user, attack, subset and -; once for each file")
	command.Flags().StringVar(&how.Subset, "subset", "", "evaluate the trials of this `NAME`, such as eval")
	command.Flags().StringVar(&how.Sheet, "sheet", "", "read the sheet of this `NAME` from a workbook")
	command.Flags().StringVar(&how.Lookalikes, "lookalikes", "",
		"whether users such as Ann and ann are the `same` or different")
	command.Flags().BoolVar(&how.Histogram, "histogram", false,
		"the second file is PyEER's histogram: line i, from 0, counts the impostor trials that score i")
	output.addTo(command)
	return command
}

func exportCommand() *cobra.Command {
	var request exchange.Request
	command := &cobra.Command{
		Use:   "export RESULTS",
		Short: "Write a run's scores for other tools",
		Long: `Write a run's scores for other tools: each distinct pair of a test and a model, once.

What fits one file goes to standard output: csv for any sweep, bob or kaldi for one sweep
point. Anything else, and everything with --out, goes to files, whose paths are printed.
Their folder is RESULTS/export unless --out names another. No file is overwritten.`,
		Example: `  earmark export results/skullconduct --format csv > trials.csv
  earmark export results/skullconduct --format kaldi --at audio.length=1s | compute-eer -
  earmark export results/skullconduct --format pyeer --out pyeer`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Results = args[0]
			done, err := exchange.Export(cmd.Context(), request, cmd.OutOrStdout())
			for _, path := range done.Paths {
				fmt.Fprintln(cmd.OutOrStdout(), path)
			}
			if err == nil {
				warn(cmd.ErrOrStderr(), done.Warnings)
			}
			return err
		},
	}
	command.Flags().StringVar(&request.Format, "format", "csv", "csv, bob, kaldi or pyeer")
	command.Flags().StringArrayVar(&request.At, "at", nil,
		"keep only the sweep points with this `KEY=VALUE`; repeat it for more keys")
	command.Flags().StringVar(&request.Out, "out", "", "write files to this `folder`")
	return command
}
