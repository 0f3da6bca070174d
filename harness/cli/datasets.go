package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earmark/datasets"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/fetch"
	"earmark/harness/internal/data/source"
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

func simulateCommand() *cobra.Command {
	var users, seed int
	command := &cobra.Command{
		Use:   "simulate skull|keystroke DIR",
		Short: "Write a simulated dataset as USER/SESSION/TAKE.wav",
		Long: `Write a simulated dataset as USER/SESSION/TAKE.wav, into a new or empty folder.
Running on those files gives the same numbers as running in memory, and is labelled simulated too.`,
		Example: `  earmark simulate skull skulls
  earmark simulate keystroke typists --users 6`,
		Args:      cobra.ExactArgs(2),
		ValidArgs: []cobra.Completion{"skull", "keystroke"},
		RunE: func(cmd *cobra.Command, args []string) error {
			kind, dir := args[0], args[1]
			if _, err := fromFlags[source.Settings]("simulate="+kind, fmt.Sprint("users=", users)); err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			takes, err := source.WriteSimulated(cmd.Context(), kind, users, seed, dir, bar.Update)
			bar.Close()
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s\n", wording.Count(takes, "simulated take"), dir)
			}
			return err
		},
	}
	command.Flags().IntVar(&users, "users", 0, "how many users (default: as many as the paper had)")
	command.Flags().IntVar(&seed, "seed", 1, "the seed, as in an experiment")
	return command
}
