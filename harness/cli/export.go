package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"earmark/harness/internal/exchange"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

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
			if errors.As(err, &exchange.RequestError{}) {
				return usageError{err}
			}
			if err == nil && done.Simulated {
				warn(cmd.ErrOrStderr(), []string{"these scores come from simulated data"})
			}
			if err == nil {
				warnOfFindings(cmd, args[0])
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

// warnOfFindings tells what other tools' formats have no place for. A scores file on its own has no findings.
func warnOfFindings(cmd *cobra.Command, results string) {
	if info, err := os.Stat(results); err == nil && !info.IsDir() {
		results = filepath.Dir(results)
	}
	if _, err := os.Stat(filepath.Join(results, store.RecordName)); errors.Is(err, fs.ErrNotExist) {
		return
	}
	cautions, err := study.Cautions(cmd.Context(), results)
	if err != nil {
		cautions = []string{"whether these results are optimistic is unknown: " + err.Error()}
	}
	warn(cmd.ErrOrStderr(), cautions)
}
