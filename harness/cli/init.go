package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/survey"
)

func initCommand() *cobra.Command {
	var request survey.Request
	var out string
	command := &cobra.Command{
		Use:   "init PATH",
		Short: "Write an experiment that fits your data",
		Long: `Write a short, commented experiment that fits the data and runs as it is, and print the
file's name. It is named after the data, and no file is overwritten. On standard error it
says what it is unsure of, and then which users it found.

PATH is a folder of recordings, a manifest or a table of features.`,
		Example: `  earmark init recordings && earmark run recordings.yaml
  earmark init recordings --pattern '{session}_{user}_{take}.wav' --out digits.yaml
  earmark init ears --probe chirp.wav
  earmark init timings.csv --out -`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if survey.IsExperiment(args[0]) {
				return usageError{errors.New("give the data, not an experiment; --out names the file to write")}
			}
			found, err := takeSurvey(cmd, args[0], request)
			if err != nil {
				return err
			}
			return writeDraft(cmd, found, cmp.Or(out, survey.FileFor(args[0])))
		},
	}
	command.Flags().StringVar(&request.Pattern, "pattern", "", patternHelp)
	command.Flags().StringVar(&request.Probe, "probe", "", "the `file` of the sound that was played in every take")
	command.Flags().StringVar(&out, "out", "", "the `file` to write, or - for standard output")
	return command
}

func writeDraft(cmd *cobra.Command, found *survey.Survey, file string) error {
	draft, err := found.Draft(cmd.Context(), filepath.Dir(file))
	found.Summarise(cmd.ErrOrStderr())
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
	fmt.Fprintln(cmd.ErrOrStderr(), "Read it through, then: earmark run", wording.ShellPath(file))
	return nil
}
