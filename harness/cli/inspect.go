package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earmark/harness/internal/data/source"
	"earmark/harness/internal/data/survey"
)

func inspectCommand() *cobra.Command {
	request := survey.Request{MeasureAll: true}
	command := &cobra.Command{
		Use:   "inspect PATH",
		Short: "Show what a dataset holds, and what is wrong with it",
		Long: `Show a dataset's users, sessions, takes, cuts, rates, bandwidths and durations, then its problems:
all that a run would find before it trains, and also clipping and copies.

PATH is a folder of recordings, a manifest, a table of features, one recording, or an experiment file.`,
		Example: `  earmark inspect recordings
  earmark inspect recordings --pattern '{session}_{user}_{take}.wav'
  earmark inspect timings.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := takeSurvey(cmd, args[0], request)
			if err == nil {
				found.Print(cmd.OutOrStdout())
			}
			return err
		},
	}
	command.Flags().StringVar(&request.Pattern, "pattern", "", patternHelp)
	return command
}

const patternHelp = "how a file's path gives its labels, such as " + source.DefaultPattern + " (default: a guess)"

func takeSurvey(cmd *cobra.Command, path string, request survey.Request) (*survey.Survey, error) {
	if err := source.CheckPattern(request.Pattern); err != nil {
		return nil, usageError{fmt.Errorf("--pattern: %w", err)}
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.Close()
	request.Path, request.Progress = path, bar.Update
	return survey.Take(cmd.Context(), request)
}
