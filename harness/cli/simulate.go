package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
)

func simulateCommand() *cobra.Command {
	var users, seed int
	command := &cobra.Command{
		Use:   "simulate skull|keystroke DIR",
		Short: "Write a simulated dataset as USER/SESSION/TAKE.wav",
		Long: `Write a simulated dataset as USER/SESSION/TAKE.wav, into a new or empty folder.
Running on those files gives the same numbers as running in memory, and is labelled simulated too.`,
		Example: `  earmark simulate skull skulls
  earmark simulate keystroke typists --users 6`,
		Args: cobra.ExactArgs(2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []string{"skull", "keystroke"}, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			kind, dir := args[0], args[1]
			if _, err := fromFlags[source.Settings]("simulate="+kind, fmt.Sprint("users=", users)); err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			takes := 0
			err := source.WriteSimulated(cmd.Context(), kind, users, seed, dir, func(done, total int) {
				takes = total
				bar.Update("simulating", done, total)
			})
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
