package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earmark/datasets"
	"earmark/harness/internal/data/fetch"
)

func fetchCommand() *cobra.Command {
	fetcher := fetch.New()
	command := &cobra.Command{
		Use:   "fetch NAME",
		Short: "Download a public dataset",
		Long: `Download a dataset of the catalogue to datasets/NAME under the working folder, and check
its digest. If it is there already, it is only checked.

The catalogue: ` + strings.Join(datasets.Names(), ", ") + ".",
		Example: `  earmark fetch cmu-keystroke
  earmark fetch ari-hpir --mirror ~/Downloads`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: datasets.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := datasets.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			bar := newProgress(cmd.ErrOrStderr())
			fetcher.Progress = bar.Update
			outcome, err := fetcher.Fetch(cmd.Context(), entry, entry.Dir())
			bar.Close()
			if err != nil {
				return err
			}
			if outcome.Warning != "" {
				warn(cmd.ErrOrStderr(), []string{outcome.Warning})
			}
			if outcome.Present {
				fmt.Fprintln(cmd.ErrOrStderr(), entry.Name, "was there already.")
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Source: %s\nCredit: %s\n", entry.Source, entry.Credit())
			fmt.Fprintln(cmd.OutOrStdout(), entry.Dir())
			return nil
		},
	}
	command.Flags().StringVar(&fetcher.Mirror, "mirror", "",
		"an `address` or folder that holds the same files as the source")
	return command
}
