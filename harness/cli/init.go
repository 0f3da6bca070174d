package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"earmark/harness/internal/shell"
	"earmark/harness/internal/survey"
	"earmark/harness/internal/wording"
)

func initCommand() *cobra.Command {
	var pattern, out string
	command := &cobra.Command{
		Use:   "init PATH",
		Short: "Write an experiment that fits your data",
		Long: `Write a short, commented experiment that fits the data and runs as it is, and print the
file's name. It is named after the data, and no file is overwritten.

PATH is a folder of recordings, a manifest or a table of features.`,
		Example: `  earmark init recordings && earmark run recordings.yaml
  earmark init recordings --pattern '{session}_{user}_{take}.wav' --out digits.yaml
  earmark init timings.csv --out -`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if survey.IsExperiment(args[0]) {
				return usageError{errors.New("give the data, not an experiment; --out names the file to write")}
			}
			found, err := takeSurvey(cmd, args[0], pattern)
			if err != nil {
				return err
			}
			for _, warning := range append(found.Guesses, found.Problems...) {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", wording.Printable(warning))
			}
			return writeDraft(cmd, found, cmp.Or(out, survey.FileFor(args[0])))
		},
	}
	command.Flags().StringVar(&pattern, "pattern", "", patternHelp)
	command.Flags().StringVar(&out, "out", "", "the `file` to write, or - for standard output")
	return command
}

func writeDraft(cmd *cobra.Command, found *survey.Survey, file string) error {
	draft, err := found.Draft(cmd.Context(), filepath.Dir(file))
	if err != nil {
		return err
	}
	if file == "-" {
		_, err := fmt.Fprint(cmd.OutOrStdout(), draft)
		return err
	}
	if err := survey.Save(file, draft); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), file)
	fmt.Fprintln(cmd.ErrOrStderr(), "Read it through, then: earmark run", shell.Path(file))
	return nil
}
