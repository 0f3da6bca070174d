package cli

import (
	"errors"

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
			if errors.As(err, &exchange.RequestError{}) {
				return usageError{err}
			}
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
